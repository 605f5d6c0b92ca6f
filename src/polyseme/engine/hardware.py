"""Where, and in what arithmetic, torch trains fastest on this machine."""

import torch


def fastest_device() -> tuple[torch.device, torch.dtype]:
    """CUDA if there is one, and bfloat16 where the hardware computes in it."""
    if torch.cuda.is_available():
        device, native = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        device, native = "cpu", torch.cpu._is_avx512_bf16_supported()
    return torch.device(device), torch.bfloat16 if native else torch.float32
