"""What the commands register themselves with."""

import typer

kanbun = typer.Typer()
