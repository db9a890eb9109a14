"""Other recognizers for `understudy bench --peer`: each line in is a WAV file's path, and each line out is its words.

Usage: peers.py stock|stock-flash|moonshine. Recordings are mono, 16-bit, at 16 kHz.
`make bench-peers` installs what this needs.
"""

import importlib
import os
import sys
import wave
from collections.abc import Callable
from pathlib import Path
from typing import Any

THREADS = 2
RATE = 16_000
MODELS = Path(os.environ.get("UNDERSTUDY_MODELS") or Path.home() / ".cache/understudy/models")
MOONSHINE = "onnx-community/moonshine-base-ONNX"
MOONSHINE_REVISION = "b1e9b6aae3c3c7298f10c3798393fdf38e8fbbad"
START, END = 1, 2

# These are not installed where the scripts are type-checked.
np, onnxruntime = map(importlib.import_module, ["numpy", "onnxruntime"])
Recognizer = Callable[[Any], str]


def stock(*, flash_attention: bool) -> Recognizer:
    """whisper.cpp as it is built by default, with the base model at f16 and a greedy search."""
    model = importlib.import_module("pywhispercpp.model").Model(
        str(next(MODELS.glob("whisper-base-*/ggml-f16.bin"))),
        context_params={"flash_attn": flash_attention},
        n_threads=THREADS,
        print_progress=False,
        redirect_whispercpp_logs_to=None,
    )
    return lambda samples: " ".join(segment.text for segment in model.transcribe(samples))


def session(path: str | Path, threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Otherwise its threads spin on into the next recognizer's time.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(str(path), options)


def speech_in(samples: Any, silero: Any) -> Any:
    """From the first voiced frame to the last, with a quarter of a second on either side."""
    padded, state, voiced = np.pad(samples, (64, 0)), np.zeros((2, 1, 128), np.float32), []
    for start in range(0, len(samples) - 512, 512):
        inputs = {"input": padded[None, start : start + 576], "state": state, "sr": np.array(RATE)}
        chance, state = silero.run(None, inputs)
        if chance.item() >= 0.5:
            voiced.append(start)
    return samples[max(0, voiced[0] - RATE // 4) : voiced[-1] + RATE // 4] if voiced else samples


def moonshine() -> Recognizer:
    """Silero, then Moonshine base at 8 bits with a greedy search."""
    download = importlib.import_module("huggingface_hub").hf_hub_download
    names = ["onnx/encoder_model_quantized.onnx", "onnx/decoder_model_merged_quantized.onnx", "tokenizer.json"]
    files = [download(MOONSHINE, name, revision=MOONSHINE_REVISION) for name in names]
    encoder, decoder = session(files[0], THREADS), session(files[1], THREADS)
    tokenizer = importlib.import_module("tokenizers").Tokenizer.from_file(files[2])
    silero = session(next(MODELS.glob("silero-*/*.onnx")), 1)
    cache_names = [entry.name for entry in decoder.get_inputs() if entry.name.startswith("past")]

    def recognize(samples: Any) -> str:
        speech = speech_in(samples, silero)
        inputs = {name: np.zeros((0, 8, 1, 52), np.float32) for name in cache_names}
        inputs["encoder_hidden_states"] = encoder.run(None, {"input_values": speech[None]})[0]
        tokens = [START]
        while tokens[-1] != END and len(tokens) < 8 + 8 * len(speech) / RATE:
            is_first = len(tokens) == 1
            inputs |= {"input_ids": np.array([tokens[-1:]]), "use_cache_branch": np.array([not is_first])}
            logits, *cache = decoder.run(None, inputs)
            inputs |= {
                name: part for name, part in zip(cache_names, cache, strict=True) if is_first or "decoder" in name
            }
            tokens.append(int(logits[0, -1].argmax()))
        return str(tokenizer.decode(tokens))

    return recognize


def main() -> None:
    loaders: dict[str, Callable[[], Recognizer]] = {
        "stock": lambda: stock(flash_attention=False),
        "stock-flash": lambda: stock(flash_attention=True),
        "moonshine": moonshine,
    }
    if len(sys.argv) != 2 or sys.argv[1] not in loaders:
        sys.exit(__doc__)
    recognize = loaders[sys.argv[1]]()
    for line in sys.stdin:
        with wave.open(line.rstrip("\n")) as file:
            if (file.getnchannels(), file.getsampwidth(), file.getframerate()) != (1, 2, RATE):
                sys.exit(f"{line.strip()} is not mono, 16-bit sound at 16 kHz")
            samples = np.frombuffer(file.readframes(file.getnframes()), np.int16).astype(np.float32) / 32768
        print(" ".join(recognize(samples).split()), flush=True)


if __name__ == "__main__":
    main()
