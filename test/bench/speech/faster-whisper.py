"""Usage: faster-whisper.py convert ORIGINAL MODEL | serve MODEL THREADS"""

import json
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy
from ctranslate2.converters.transformers import WhisperLoader
from faster_whisper import WhisperModel
from tokenizers import Tokenizer


class Module(SimpleNamespace):
    """As much of a PyTorch module as CTranslate2's converter reads, which spares a download of PyTorch."""

    bias = None

    @property
    def layers(self):
        numbered = vars(vars(self)["layers"])
        return [numbered[str(index)] for index in range(len(numbered))]


class Loader(WhisperLoader):
    def set_linear(self, spec, module):
        spec.weight = module.weight
        if module.bias is not None:
            spec.bias = module.bias


def read_weights(path):
    data = path.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    root = Module()
    for name, entry in json.loads(data[8:start]).items():
        if name == "__metadata__":
            continue
        *parents, leaf = name.split(".")
        module = root
        for parent in parents:
            module = vars(module).setdefault(parent, Module())
        first, last = entry["data_offsets"]
        values = numpy.frombuffer(bytearray(data[start + first : start + last]), "f4")
        setattr(module, leaf, values.reshape(entry["shape"]))
    return root


def convert(original, destination):
    original = Path(original)
    model = read_weights(original / "model.safetensors")
    model.config = SimpleNamespace(**json.loads((original / "config.json").read_text()))
    model.proj_out = model.model.decoder.embed_tokens
    ids = Tokenizer.from_file(str(original / "tokenizer.json")).get_vocab()
    tokens = sorted(ids, key=ids.get)

    spec = Loader().get_model_spec(model)
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = model.config.suppress_tokens
    spec.config.suppress_ids_begin = model.config.begin_suppress_tokens
    spec.config.lang_ids = list(range(ids["<|en|>"], ids["<|translate|>"]))
    spec.config.alignment_heads = []
    spec.validate()
    spec.optimize(quantization="int8")
    Path(destination).mkdir()
    spec.save(destination)
    shutil.copy(original / "tokenizer.json", destination)


def serve(folder, threads):
    model = WhisperModel(folder, device="cpu", compute_type="int8", cpu_threads=int(threads))
    for line in sys.stdin:
        segments, _ = model.transcribe(line.rstrip("\n"), beam_size=1)
        print(json.dumps("".join(segment.text for segment in segments)), flush=True)


{"convert": convert, "serve": serve}[sys.argv[1]](*sys.argv[2:])
