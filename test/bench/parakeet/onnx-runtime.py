"""Parakeet on ONNX Runtime in 8 bits, exported from Hugging Face's transformers.

Usage: onnx-runtime.py export ORIGINAL SCRATCH MODEL
       onnx-runtime.py serve MODEL THREADS

`serve` answers each path of a file of 16 kHz floats on standard input with a line of text.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import onnxruntime

BLANK = 8192
STATE_SHAPE = (2, 1, 640)


def export(original, scratch, folder):
    import torch
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from transformers import AutoFeatureExtractor, ParakeetForTDT

    model = ParakeetForTDT.from_pretrained(original, attn_implementation="eager").eval()

    class Pointwise(torch.nn.Module):
        """ONNX Runtime's 8-bit convolution is slow, so one that only mixes channels is exported as a product."""

        def __init__(self, convolution):
            super().__init__()
            self.weight = torch.nn.Parameter(convolution.weight[:, :, 0].T.contiguous())

        def forward(self, channels):
            return (channels.transpose(1, 2) @ self.weight).transpose(1, 2)

    for layer in model.encoder.layers:
        layer.conv.pointwise_conv1 = Pointwise(layer.conv.pointwise_conv1)
        layer.conv.pointwise_conv2 = Pointwise(layer.conv.pointwise_conv2)

    def encode(spectrum):
        return model.encoder_projector(model.encoder(spectrum).last_hidden_state)

    def remember(token, outputs, cells):
        output, state = model.decoder.lstm(model.decoder.embedding(token), (outputs, cells))
        return model.decoder.decoder_projector(output), *state

    def join(frame, summary):
        return model.joint.head(torch.relu(frame + summary))

    class Part(torch.nn.Module):
        def __init__(self, forward):
            super().__init__()
            self.model, self.forward = model, forward

    examples = {
        encode: {"spectrum": torch.zeros(1, 203, 128)},
        remember: {"token": torch.tensor([[0]]), "outputs": torch.zeros(STATE_SHAPE), "cells": torch.zeros(STATE_SHAPE)},
        join: {"frame": torch.zeros(1, 1, 640), "summary": torch.zeros(1, 1, 640)},
    }
    folder.mkdir()
    for part, inputs in examples.items():
        name = f"{part.__name__}.onnx"
        axes = {"spectrum": {1: "time"}} if part is encode else None
        options = {"input_names": list(inputs), "dynamic_axes": axes, "opset_version": 17, "dynamo": False}
        with torch.no_grad():
            torch.onnx.export(Part(part).eval(), tuple(inputs.values()), str(scratch / name), **options)
        kinds = ["MatMul", "LSTM"]
        quantize_dynamic(scratch / name, folder / name, kinds, per_channel=True, weight_type=QuantType.QInt8)
    np.save(folder / "filters.npy", AutoFeatureExtractor.from_pretrained(original).mel_filters.numpy())
    shutil.copy(original / "tokenizer.json", folder)


def spectrum_of(samples, filters):
    padded = np.pad(np.append(samples[:1], samples[1:] - 0.97 * samples[:-1]), 200)
    frames = np.lib.stride_tricks.sliding_window_view(padded, 400)[::160][: len(samples) // 160]
    power = np.abs(np.fft.rfft(frames * np.hanning(400).astype(np.float32), 512)) ** 2
    bands = np.log(power @ filters.T + 2**-24)
    return ((bands - bands.mean(0)) / (bands.std(0, ddof=1) + 1e-5))[None].astype(np.float32)


def serve(folder, threads):
    def load(name, threads):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Each session has threads of its own, which would otherwise spin while the next one works.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        return onnxruntime.InferenceSession(folder / f"{name}.onnx", options)

    encode, remember, join = load("encode", threads), load("remember", 1), load("join", 1)
    filters = np.load(folder / "filters.npy")
    texts = {index: text for text, index in json.loads((folder / "tokenizer.json").read_text())["model"]["vocab"].items()}

    def after(token, outputs, cells):
        return remember.run(None, {"token": np.array([[token]]), "outputs": outputs, "cells": cells})

    for path in sys.stdin:
        (frames,) = encode.run(None, {"spectrum": spectrum_of(np.fromfile(path.strip(), np.float32), filters)})
        summary, *state = after(BLANK, *np.zeros((2, *STATE_SHAPE), np.float32))
        text, at, in_frame = "", 0, 0
        while at < frames.shape[1]:
            scores = join.run(None, {"frame": frames[:, at : at + 1], "summary": summary})[0].ravel()
            token, duration = scores[: BLANK + 1].argmax(), scores[BLANK + 1 :].argmax()
            if token != BLANK:
                text += texts[token]
                summary, *state = after(token, *state)
            step = max(duration, int(token == BLANK or in_frame == 9))
            at, in_frame = at + step, 0 if step else in_frame + 1
        print(text.replace("▁", " "), flush=True)


if sys.argv[1] == "export":
    export(*map(Path, sys.argv[2:]))
else:
    serve(Path(sys.argv[2]), int(sys.argv[3]))
