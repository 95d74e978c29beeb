"""A Marian checkpoint small enough to train in seconds, laid out like those on the hub."""

import json
import warnings

import sentencepiece
import torch
from transformers import MarianConfig, MarianMTModel, MarianTokenizer

PAIRS = {
    "田中さんは東京に住んでいます。": "Mr. Tanaka lives in Tokyo.",
    "今日は雨です。": "It is raining today.",
    "猫が好きです。": "I like cats.",
}


def train_marian(folder):
    folder.mkdir()
    pieces = ["</s>", "<unk>"]
    for name, sentences in (("source", PAIRS), ("target", PAIRS.values())):
        with (folder / f"{name}.spm").open("wb") as file:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(sentences),
                model_writer=file,
                vocab_size=60,
                hard_vocab_limit=False,
                minloglevel=2,
            )
        made = sentencepiece.SentencePieceProcessor(model_file=str(folder / f"{name}.spm"))
        pieces += map(made.id_to_piece, range(3, made.get_piece_size()))
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys([*pieces, "<pad>"]))}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    with warnings.catch_warnings(action="ignore"):  # It asks for sacremoses.
        tokenizer = MarianTokenizer(
            *(str(folder / name) for name in ("source.spm", "target.spm", "vocab.json"))
        )

    pad = vocabulary["<pad>"]
    torch.manual_seed(0)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    model = MarianMTModel(
        MarianConfig(
            vocab_size=len(vocabulary),
            d_model=32,
            pad_token_id=pad,
            decoder_start_token_id=pad,
            eos_token_id=0,
            scale_embedding=True,
            activation_function="swish",
            dropout=0.0,
            **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()},
        )
    )
    batch = tokenizer([*PAIRS], text_target=[*PAIRS.values()], padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == pad] = -100
    optimizer = torch.optim.Adam(model.parameters(), 6e-3)
    for _ in range(150):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
        # CTranslate2 starts decoding from a zero vector, as Marian does.
        model.get_input_embeddings().weight.data[pad] = 0
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
