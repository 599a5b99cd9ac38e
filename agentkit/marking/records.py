"""What marking finds out about a lesson and about each hand-in, in the form that is stored."""

from typing import Literal, Self

from pydantic import BaseModel

from agentkit.core import Phrase
from agentkit.host.language import LANGUAGES, current_language, in_language, translate


class Words(BaseModel, frozen=True):
    """A message in both languages, since a teacher and a student may read different ones."""

    en: str = ""
    zh: str = ""

    @classmethod
    def of(cls, message: str, /, **values: object) -> Self:
        """Translate a message. If values are given, it is their template, and they may be Words."""
        texts = {}
        for language in LANGUAGES:
            with in_language(language):
                texts[language] = translate(Phrase(message, **values) if values else message)
        return cls(**texts)

    def __bool__(self) -> bool:
        return bool(self.en)

    def __str__(self) -> str:
        return self.zh if current_language() == "zh" else self.en


class PartScheme(BaseModel):
    name: Words  # empty if the exercise is not divided into parts
    points: float


class ExerciseScheme(BaseModel):
    name: str
    parts: list[PartScheme]

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)


class PartResult(BaseModel):
    # "not marked" is not a zero. The work needs something that it did not get, such as a package.
    outcome: Literal["passed", "wrong", "not begun", "not marked"]
    text: Words  # the check's message; it may be empty for a pass
    expected: str = ""  # These two are set if the check compared two values.
    happened: str = ""
    run: str = ""  # the run that failed, as the text of a saved run


class ExerciseResult(BaseModel):
    name: str
    parts: list[PartResult]  # in the order of the scheme's parts


class Result(BaseModel):
    """What running one hand-in showed."""

    exercises: list[ExerciseResult] = []  # empty if it could not be marked
    remarks: list[Words] = []  # for the teacher and for the student
