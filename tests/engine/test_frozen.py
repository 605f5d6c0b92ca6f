import pytest
import torch

from polyseme.engine.frozen import Int8Linear


@pytest.mark.parametrize("dither", [False, True])
def test_products_and_gradients_agree_with_torch(dither):
    torch.manual_seed(0)
    weight, sizes = torch.randn(70, 40), torch.rand(40) * 3 + 0.1
    inputs, upstream = (torch.randn(3, 50, 40) * sizes).requires_grad_(), torch.randn(3, 50, 70)
    out = Int8Linear(weight, sizes.numpy(), dither)(inputs)
    out.backward(upstream)
    for ours, theirs in ((out, inputs @ weight.T), (inputs.grad, upstream @ weight)):
        assert (ours - theirs).norm() < 0.03 * theirs.norm()


def test_dithering_keeps_the_sum_of_tiny_gradients():
    torch.manual_seed(0)
    upstream, inputs = torch.full((1, 20_000), 1e-3), torch.ones(1, 4, requires_grad=True)
    upstream[0, 0] = 1
    Int8Linear(torch.ones(20_000, 4), None, True)(inputs).backward(upstream)
    assert inputs.grad[0, 0].item() == pytest.approx(21, rel=0.15)
