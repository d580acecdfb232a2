import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

pytest.importorskip("torch")
ROOT = Path(__file__).parents[2]


def spacy_command(*arguments, cwd):
    command = [sys.executable, "-X", "utf8", "-m", "spacy", *map(str, arguments)]
    result = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def test_the_workflow_trains_on_the_drills_alone(tmp_path):
    for folder in ("configs", "assets"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "project.yml", tmp_path)
    (tmp_path / "no data").mkdir()
    # A narrow network and few steps keep the test quick; the workflow is otherwise the real one.
    smaller = {
        "width = 512": "width = 64",
        "width = 256": "width = 64",
        "width = 192": "width = 32",
        "depth = 3": "depth = 1",
    }
    smaller |= {
        "size = 1024": "size = 200",
        "warmup_steps = 150": "warmup_steps = 5",
        "rate = 0.003": "rate = 0.01",
        "rate = 0.0018": "rate = 0.01",
    }
    smaller |= {"eval_frequency = 1000": "eval_frequency = 150"}
    for config in (tmp_path / "configs").glob("*.cfg"):
        text = config.read_text(encoding="utf-8")
        for real, quick in smaller.items():
            text = text.replace(real, quick)
        config.write_text(text, encoding="utf-8")
    variables = ["--vars.data", "no data", "--vars.pretrain_steps", 50, "--vars.train_steps", 150]

    output = spacy_command("project", "run", "all", ".", *variables, cwd=tmp_path)

    assert "readings/classics.jsonl" in output and "kyoto/train.conllu" in output
    scores = json.loads((tmp_path / "metrics" / "dev.json").read_text())
    assert scores["kanbun_reorderer"]["order_pass_rate"] == 1
    assert scores["kanbun_kaeriten"]["kaeriten_f"] > 0.5
    assert spacy.load(tmp_path / "training" / "pipeline")("不読書。")._.reading_order == [2, 1, 0]
    assert list((tmp_path / "packages").glob("*/setup.py"))


def test_fine_tuning_learns_a_house_reading_and_keeps_the_rest(tmp_path):
    (tmp_path / "pairs.tsv").write_text("王読書。\t王書を読みたまふ。\n臣飲酒。\t臣酒を飲む。\n", encoding="utf-8")
    spacy_command("kanbun", "align", "pairs.tsv", "--output", "train.jsonl", cwd=tmp_path)
    paths = ["--paths.train", "train.jsonl", "--paths.dev", "train.jsonl"]
    steps = ["--training.max_steps", "75"]
    spacy_command("train", ROOT / "configs" / "finetune.cfg", "--output", "tuned", *paths, *steps, cwd=tmp_path)

    tuned = spacy.load(tmp_path / "tuned" / "model-best")
    assert tuned("王読書。")._.kakikudashi == "王書を読みたまふ。"
    assert tuned("未見海。")._.kakikudashi == "未だ海を見ず。"
