"""What a binary says that it offers, and which of that the cases leave out."""

import json
import re
import shlex
import subprocess


def output(binary, *words):
    return subprocess.run([binary, *words], check=True, capture_output=True, text=True).stdout


def section(text, title):
    """Its rows, each on one line."""
    rows = text.split(f"\n{title}:\n")[1].split("\n\n")[0]
    return re.sub(r"\n {3,}", " ", rows).splitlines()


def choices_in(text):
    """The fixed words of 'a, b or c', or of 'a or a number from 0 to 9'."""
    words = re.split(r", | or ", text)
    return [word for word in words if re.fullmatch(r"[a-z0-9]+", word)] if " or " in text else []


def flags(help_text):
    result = {}
    titles = re.findall(r"^(\S.*):\n  -", help_text, re.MULTILINE)
    for line in (row for title in titles for row in section(help_text, title)):
        names, value, meaning = re.match(r"  (\S+) ?(\S*)\s+(.*)", line).groups()
        choices = value.split("|") if "|" in value else []
        if names == "--format":
            choices = choices_in(meaning.removeprefix("Write "))
        result.update(dict.fromkeys(names.split(","), dict.fromkeys(choices, True)))
    return result


def interface(binary):
    """Sets are dicts here, so that a later binary may offer more."""
    commands = [line.split()[0] for line in section(output(binary, "--help"), "Commands")]
    filters = {}
    for entry in json.loads(output(binary, "filters", "--json")):
        filters[entry["name"]] = {
            parameter["name"]: {
                "position": position,
                "default": parameter["default"],
                "choices": dict.fromkeys(choices_in(parameter["accepts"]), True),
            }
            for position, parameter in enumerate(entry["parameters"])
        }
    return {
        "commands": {name: flags(output(binary, name, "--help")) for name in commands},
        "filters": filters,
    }


def uncovered(offered, lines):
    """What none of the command lines uses. One command is enough for a flag's choice."""
    used = set()
    for words in map(shlex.split, lines):
        for word, following in zip(words, [*words[1:], ""], strict=True):
            used |= {f"{words[0]} {word}", f"{word} {following}"}
            if word == "-f" and words[0] == "apply":
                name, *settings = following.split(":")
                used.add(f"filter {name}")
                if name in ("lut", "expr"):  # Their one parameter cannot be named.
                    settings = offered["filters"][name]
                for setting in settings:
                    used |= {f"{name}:{setting}", f"{name}:{setting.split('=')[0]}"}
    needed = set()
    for command, its_flags in offered["commands"].items():
        for flag, choices in its_flags.items():
            needed |= {f"{command} {flag}", *(f"{flag} {choice}" for choice in choices)}
    for name, parameters in offered["filters"].items():
        needed.add(f"filter {name}")
        for key, parameter in parameters.items():
            needed |= {f"{name}:{key}", *(f"{name}:{key}={c}" for c in parameter["choices"])}
    return sorted(needed - used)
