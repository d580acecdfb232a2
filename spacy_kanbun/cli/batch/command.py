"""The command: survey the corpus, read the parts that are missing, and put the result in place."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from ...extras import require_extra
from ...kundoku.styles import STYLES
from ...notations import READABLE
from .. import options
from .._app import kanbun
from ..files import clean_exit, report, require_encoding
from ..japanese_parsers import OWN
from ..japanese_pipeline import require_known_settings
from .annotation import JapaneseReading, Reading
from .formats import WRITERS, ParquetWriter, Writer
from .inputs import KINDS, Corpus, Record, find_files, kind_of
from .job import Job
from .processes import default_workers, run_in_processes
from .worker import Task, pipeline_for

PART_SIZE = 50_000


class Survey(NamedTuple):
    """What one pass over a corpus finds: each part's characters and digest, and how many records there are."""

    sizes: list[int]
    digests: list[bytes]
    records: int


@kanbun.command("batch")
@clean_exit()
def batch_cli(
    inputs: Annotated[list[Path], typer.Argument(help="Text, JSONL or Parquet files, or folders of them.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .jsonl, .parquet or .spacy file, or a folder for parts.")
    ],
    to: Annotated[str | None, typer.Option(help=f"The format of a folder's parts: {', '.join(WRITERS)}.")] = None,
    field: Annotated[
        str, typer.Option(callback=options.as_typed, help="The field or column that holds the text.")
    ] = "text",
    notation: options.From = None,
    encoding: options.Encoding = None,
    style: options.Style = None,
    furigana: Annotated[str | None, typer.Option(help="none, hard or all (the default).")] = None,
    dictionary: options.Dictionary = None,
    analyse: Annotated[bool, typer.Option("--analyse", help="Also find words and dependencies.")] = False,
    translate: options.Translate = False,
    japanese: Annotated[bool, typer.Option("--japanese", help="The texts are classical or Meiji Japanese.")] = False,
    senses: options.Senses = False,
    work: options.Work = None,
    granularity: options.Granularity = None,
    conventions: options.Conventions = None,
    rules: options.RuleFiles = None,
    classical: options.Classical = False,
    model: Annotated[str | None, typer.Option(help="Another pipeline's name or folder.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="How many processes; one a core by default.")] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on a Ray cluster: its address, or auto.")
    ] = None,
    part_size: Annotated[int, typer.Option(min=1, help="The characters in a part, the unit of work.")] = PART_SIZE,
) -> None:
    """Read a whole corpus. After an interruption, the same command resumes."""
    options.require_choice("--to", to, WRITERS)
    options.require_choice("--from", notation, READABLE)
    options.require_choice("--style", style, STYLES)
    options.require_choice("--furigana", furigana, options.FURIGANA)
    require_encoding(encoding)
    require_known_settings(conventions, granularity)
    for_japanese: dict[str, Any] = {
        "senses": senses,
        "work": work,
        "granularity": granularity,
        "conventions": conventions,
        "rules": tuple(path.resolve() for path in rules or ()),
        "classical": classical,
    }
    if japanese:
        for_kanbun = {"from": notation, "style": style, "furigana": furigana, "dictionary": dictionary}
        _refuse_any(for_kanbun | {"analyse": analyse}, "is for kanbun, and cannot go with --japanese")
        reading: Reading = JapaneseReading(model or OWN, translate=translate, **for_japanese)
    else:
        _refuse_any(for_japanese, "needs --japanese" + ". For kanbun, --translate gives senses too" * senses)
        dictionary = dictionary and dictionary.resolve()
        reading = Reading(model or "ja_kanbun", notation, style, furigana, dictionary, analyse, translate)
    job = Job(output.resolve(), _writer_for(output, to))
    corpus = Corpus(_files(inputs, job), field, encoding, part_size)
    if job.writer is ParquetWriter or "parquet" in map(kind_of, corpus.files):
        require_extra("parquet")
    if ray:
        require_extra("ray")
    pipeline_for.cache_clear()
    manifest = _settings(reading) | {"format": job.writer.suffix}
    survey = _survey(corpus)
    if job.is_one_file and (limit := job.writer.max_joined) and sum(survey.sizes) > limit:
        raise ValueError(f"One {output.suffix} file holds at most {limit:,} characters. Give a folder, with --to.")
    with job.opened(manifest | {"input or --part-size": hashlib.sha256(b"".join(survey.digests)).hexdigest()}):
        _read_missing_parts(job, corpus, survey, reading, workers or default_workers(), ray)
        rejected = job.finish(job.writer(reading), len(survey.sizes))
    report(f"Wrote {survey.records - rejected:,} of {survey.records:,} records to {output}.")
    if rejected:
        report(f"Warning: {rejected:,} set aside. The reasons are in {job.rejected}.")


def _refuse_any(given: dict[str, object], reason: str) -> None:
    if name := next(filter(given.get, given), None):
        raise ValueError(f"--{name} {reason}.")


def _writer_for(output: Path, to: str | None) -> type[Writer]:
    by_suffix = next((writer for writer in WRITERS.values() if writer.suffix == output.suffix.lower()), None)
    if to and by_suffix not in (None, WRITERS[to]):
        raise ValueError(f"--to {to} does not fit the name {output}.")
    if to or by_suffix:
        return by_suffix or WRITERS[str(to)]
    if output.suffix or output == Path("-"):
        raise ValueError(f"{output} is not a .jsonl, .parquet or .spacy file. If it is a folder, give --to.")
    return WRITERS["jsonl"]


def _files(inputs: Sequence[Path], job: Job) -> list[Path]:
    files, others = find_files(inputs)
    for path in map(Path.resolve, [*inputs, *files]):
        if path.is_relative_to(job.folder) or job.output.is_relative_to(path) or path == job.rejected:
            raise ValueError(f"The output would be among the input, {path}. Choose an --output outside it.")
    if others:
        report(f"Warning: Passing over {len(others):,} files, such as {others[0]}, not ending in {', '.join(KINDS)}.")
    return files


def _settings(reading: Reading) -> dict[str, Any]:
    """Loading the pipeline here also reports a bad model or dictionary before any work is done."""
    settings = asdict(reading) | {
        "model version": pipeline_for(reading).meta["version"],
        "release": version("ja-kanbun"),
    }
    return settings | {
        name: [hashlib.sha256(path.read_bytes()).hexdigest() for path in paths] for name, paths in reading.files.items()
    }


def _digest(part: list[Record]) -> bytes:
    return hashlib.sha256(json.dumps(part).encode()).digest()


def _survey(corpus: Corpus) -> Survey:
    sizes, digests, records, first_fault, is_usable = [], [], 0, None, False
    for part in corpus.parts():
        sizes.append(sum(len(record.text) for record in part))
        digests.append(_digest(part))
        records += len(part)
        first_fault = first_fault or next((record for record in part if record.fault), None)
        is_usable = is_usable or not all(record.fault for record in part)
    if first_fault and not is_usable:
        raise ValueError(f"No record can be read. {first_fault.source}, line {first_fault.line}: {first_fault.fault}")
    if not records:
        raise ValueError("The input has no records.")
    return Survey(sizes, digests, records)


def _read_missing_parts(
    job: Job, corpus: Corpus, survey: Survey, reading: Reading, workers: int, ray: str | None
) -> None:
    from tqdm import tqdm

    missing = {number for number in range(len(survey.sizes)) if not job.has_part(number)}
    if finished := len(survey.sizes) - len(missing):
        report(f"Resuming: {finished:,} of {len(survey.sizes):,} parts are finished.")
    if not missing:
        return

    def tasks() -> Iterator[Task]:
        parts = corpus.parts()
        for number, digest in enumerate(survey.digests):
            part = next(parts, [])
            if number in missing:
                if _digest(part) != digest:
                    raise ValueError("The input changed while it was being read.")
                yield Task(number, part, reading, job.writer)

    if ray:
        from .cluster import run_on_ray

        results = run_on_ray(tasks(), ray)
    else:
        results = run_in_processes(tasks(), min(workers, len(missing)))
    total = sum(survey.sizes)
    done = total - sum(survey.sizes[number] for number in missing)
    with tqdm(total=total, initial=done, unit=" characters", unit_scale=True, delay=2, mininterval=1) as progress:
        for result in results:
            job.save(result)
            progress.update(survey.sizes[result.number])
