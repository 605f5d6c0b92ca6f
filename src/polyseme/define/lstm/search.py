"""Decoding: beam search, which at width 1 is greedy, and sampling."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from polyseme.define.lstm.lexicon import END, UNKNOWN
from polyseme.define.lstm.network import Network


@dataclass(frozen=True)
class Hypothesis:
    tokens: list[int]
    log_probability: float
    """Of the tokens and the end mark."""


class _Decoder:
    """The state of decoding, with a row for each open hypothesis."""

    def __init__(self, network: Network, word: Tensor, v: Tensor) -> None:
        self.network, self.v = network, v
        self.projected = network.gate.from_inputs(v)
        self.table = network.output.table(network.vectors).to(self.projected.dtype)
        self.tokens = torch.zeros((0, len(v)), dtype=torch.long, device=v.device)
        self.h, self.state = network.lstm.advance(network.prompt(word))

    def logits(self, guidance: float = 0.0) -> Tensor:
        """[row, token]. Guidance favours the tokens that the word's vector makes likelier.

        The likeliest token is too often one that suits any word: "a person who is a person".
        """
        gate, h = self.network.gate, self.h[-1]
        gated = gate(h, self.v, self.projected)
        if guidance:
            gated += guidance * (gated - gate(h, gate.ablate(self.v, "word"), self.projected))
        return self.network.output(gated, self.table, self.network.output.bias)

    def extend(self, rows: Tensor, tokens: Tensor) -> None:
        """Keep only `rows`, and add a token to each."""
        self.v, self.projected = self.v[rows], self.projected[rows]
        self.tokens = torch.cat([self.tokens[:, rows], tokens[None]])
        state = [(hidden[:, rows], cell[:, rows]) for hidden, cell in self.state]
        self.h, self.state = self.network.lstm.advance(self.network.embed(tokens[None]), state)


@torch.no_grad()
def beam_search(
    network: Network, word: Tensor, v: Tensor, banned: Sequence[Sequence[int]], width: int = 1
) -> list[list[Hypothesis]]:
    """For each row, up to `width` texts without its banned tokens, likeliest first."""
    decoder, settings = _Decoder(network, word, v), network.settings
    once = torch.tensor(network.lexicon.is_content, device=v.device) & (not settings.repeat_words)
    barred = torch.zeros((len(v), len(network.vectors)), dtype=torch.bool, device=v.device)
    for row, tokens in enumerate(banned):
        barred[row, [UNKNOWN, *tokens]] = True
    finished: list[list[Hypothesis]] = [[] for _ in banned]
    owners, totals = list(range(len(v))), torch.zeros(len(v), device=v.device)
    for step in range(settings.max_tokens + 1):
        scores = decoder.logits(settings.guidance).log_softmax(1).masked_fill(barred, -torch.inf)
        if step == 0:
            scores[:, END] = -torch.inf
        elif step == settings.max_tokens:
            scores[:, END + 1 :] = -torch.inf
        best, following = (scores + totals[:, None]).topk(min(width, scores.shape[1]))
        room = [width - len(texts) for texts in finished]
        going = []
        for total, row, token in _top_extensions(best, following):
            if room[owners[row]] > 0:
                room[owners[row]] -= 1
                if token == END:
                    finished[owners[row]].append(Hypothesis(decoder.tokens[:, row].tolist(), total))
                else:
                    going.append((total, row, token))
        if not going:
            break
        totals, rows, chosen = (torch.tensor(c, device=v.device) for c in zip(*going, strict=True))
        owners = [owners[row] for _, row, _ in going]
        decoder.extend(rows, chosen)
        barred = barred[rows].scatter(1, chosen[:, None], once[chosen, None])
    return [sorted(texts, key=lambda text: -text.log_probability) for texts in finished]


def _top_extensions(totals: Tensor, tokens: Tensor) -> list[tuple[float, int, int]]:
    """The possible extensions as (total, row, token), best first."""
    extensions = [
        (total, row, token)
        for row, options in enumerate(zip(totals.tolist(), tokens.tolist(), strict=True))
        for total, token in zip(*options, strict=True)
        if total > -torch.inf
    ]
    return sorted(extensions, reverse=True)


@torch.no_grad()
def sample(network: Network, word: Tensor, v: Tensor) -> Tensor:
    """[step, row]: a text drawn from the model for each row, then end marks."""
    decoder = _Decoder(network, word, v)
    texts = torch.full((network.settings.max_tokens + 1, len(v)), END, device=v.device)
    owners = torch.arange(len(v), device=v.device)
    for step in range(network.settings.max_tokens):
        tokens = _draw(decoder.logits())
        if step:
            tokens[texts[step - 1, owners] == END] = END
        texts[step, owners] = tokens
        if not (going := int((tokens != END).sum())):
            break
        # Finished rows leave in groups of 32, because each new shape has its kernels compiled.
        rows = (tokens == END).byte().argsort(stable=True)[: (going + 31) // 32 * 32]
        owners = owners[rows]
        decoder.extend(rows, tokens[rows])
    return texts


def _draw(logits: Tensor) -> Tensor:
    # One random number a row; torch.multinomial draws one for each token, and is far slower.
    cumulative = logits.softmax(1, dtype=torch.float32).cumsum_(1)
    point = torch.rand_like(cumulative[:, -1:]) * cumulative[:, -1:]
    return torch.searchsorted(cumulative, point)[:, 0].clamp(max=logits.shape[1] - 1)
