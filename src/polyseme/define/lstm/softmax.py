"""A sampled softmax, which scores a few thousand tokens in a step instead of all."""

import torch
from torch import Tensor

from polyseme.define.lstm.layers import FREQUENT_TOKENS
from polyseme.define.lstm.network import Network

SAMPLES = 512
"""At least this many tokens stand for those that are neither frequent nor in the batch."""


def sample_tokens(frequency: Tensor, needed: Tensor) -> tuple[Tensor, Tensor]:
    """Sorted tokens that include the frequent and the needed, and each one's chance to be there.

    This is priority sampling (Duffield, Lund and Thorup 2007): dividing each sampled term by its
    chance gives an unbiased sum, here the softmax's denominator.
    """
    weight = frequency.sqrt()
    weight[:FREQUENT_TOKENS] = weight[needed] = torch.inf
    # A multiple of 256, because the processor's matrix kernels are compiled for each new shape.
    size = (int(weight.isinf().sum()) + SAMPLES + 255) // 256 * 256
    if size >= len(weight):
        return torch.arange(len(weight), device=weight.device), torch.ones_like(weight)
    priority, tokens = (weight / (1 - torch.rand_like(weight))).topk(size + 1)
    tokens = tokens[:-1].sort().values
    return tokens, (weight[tokens] / priority[-1]).clamp(max=1)


def sampled_log_probabilities(
    network: Network, gated: Tensor, targets: Tensor
) -> tuple[Tensor, Tensor]:
    """Log-probabilities, [target, column], and the column of each target.

    A frequent token's column is its own index.
    """
    tokens, chance = sample_tokens(network.frequency, targets)
    output = network.output
    table, bias = output.table(network.vectors[tokens]), output.bias[tokens] - chance.log()
    return output(gated, table, bias).log_softmax(-1), torch.searchsorted(tokens, targets)
