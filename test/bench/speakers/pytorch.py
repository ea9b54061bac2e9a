"""CAM++ in PyTorch, straight from its checkpoint, as the reference for ours.

Usage: pytorch.py CHECKPOINT WAV WINDOW_SECONDS
Prints, as JSON, a voice print for each whole window and the seconds that the model took, on two threads.
"""
import json
import sys
import time
import wave

import torch
import torch.nn.functional as F
from kaldi_native_fbank import FbankOptions, OnlineFbank

state = torch.load(sys.argv[1], weights_only=True)


def norm(x, name):
    part = lambda key: state.get(f"{name}.{key}")
    return F.batch_norm(x, part("running_mean"), part("running_var"), part("weight"), part("bias"))


def conv(x, name, stride=1, dilation=1):
    weight = state[f"{name}.weight"]
    convolve = F.conv2d if weight.dim() == 4 else F.conv1d
    return convolve(x, weight, state.get(f"{name}.bias"), stride, weight.shape[-1] // 2 * dilation, dilation)


def head(x):
    x = norm(conv(x, "head.conv1"), "head.bn1").relu()
    for name in [f"head.layer{layer}.{block}" for layer in (1, 2) for block in (0, 1)]:
        halves = name.endswith("0")
        y = norm(conv(x, f"{name}.conv1", (2, 1) if halves else 1), f"{name}.bn1").relu()
        shortcut = norm(conv(x, f"{name}.shortcut.0", (2, 1)), f"{name}.shortcut.1") if halves else x
        x = (norm(conv(y, f"{name}.conv2"), f"{name}.bn2") + shortcut).relu()
    return norm(conv(x, "head.conv2", (2, 1)), "head.bn2").relu().flatten(1, 2)


def embed(spectra):
    active = lambda x, name: norm(x, f"{name}.batchnorm").relu()
    x = active(conv(head(spectra.mT[:, None]), "xvector.tdnn.linear", 2), "xvector.tdnn.nonlinear")
    for block, depth in enumerate((12, 24, 16), 1):
        for name in [f"xvector.block{block}.tdnnd{layer + 1}" for layer in range(depth)]:
            y = active(conv(active(x, f"{name}.nonlinear1"), f"{name}.linear1"), f"{name}.nonlinear2")
            near = torch.cat([part.mean(-1, True).expand_as(part) for part in y.split(100, -1)], -1)
            gate = conv(conv(y.mean(-1, True) + near, f"{name}.cam_layer.linear1").relu(), f"{name}.cam_layer.linear2")
            x = torch.cat([x, conv(y, f"{name}.cam_layer.linear_local", 1, min(block, 2)) * gate.sigmoid()], 1)
        x = conv(active(x, f"xvector.transit{block}.nonlinear"), f"xvector.transit{block}.linear")
    x = active(x, "xvector.out_nonlinear")
    pooled = torch.cat([x.mean(-1, True), x.std(-1, keepdim=True)], 1)
    return F.normalize(norm(conv(pooled, "xvector.dense.linear"), "xvector.dense.nonlinear.batchnorm")[..., 0])


def spectrum_of(samples):
    options = FbankOptions()
    options.frame_opts.dither = 0
    options.mel_opts.num_bins = 80
    bank = OnlineFbank(options)
    bank.accept_waveform(16000, samples.tolist())
    rows = torch.stack([torch.as_tensor(bank.get_frame(row)).clone() for row in range(bank.num_frames_ready)])
    return rows - rows.mean(0)


torch.set_num_threads(2)
sound = torch.frombuffer(bytearray(wave.open(sys.argv[2]).readframes(-1)), dtype=torch.int16) / 32768
length = round(float(sys.argv[3]) * 16000)
spectra = torch.stack([spectrum_of(window) for window in sound.unfold(0, length, length)])
with torch.inference_mode():
    embed(spectra[:16])
    start = time.perf_counter()
    prints = torch.cat([embed(batch) for batch in spectra.split(16)])
    print(json.dumps({"seconds": time.perf_counter() - start, "prints": prints.tolist()}))
