"""Unicode helpers, which make a computer compare text as a reader would.

Some characters look the same but have different codes, such as "ﬁ" and "fi". Some texts have
the same digits but mean different things, such as 2¹⁰ and 210.
"""

import re
import unicodedata

SUPERSCRIPTS = dict(zip("0123456789+-−()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿ", strict=True))
SUBSCRIPTS = dict(zip("0123456789+-−()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎", strict=True))

# A PDF often spells a Chinese character with the radical that looks like it. Unicode's
# normalisation leaves these radicals alone, so the pairs come from its property
# Equivalent_Unified_Ideograph.
_RADICALS = str.maketrans(
    "⺁⺂⺃⺄⺅⺆⺇⺈⺉⺊⺋⺌⺍⺎⺏⺐⺑⺒⺓⺔⺕⺖⺗⺘⺙⺛⺜⺝⺞⺟⺠⺡⺢⺣⺤⺥⺦⺧"
    "⺨⺩⺪⺫⺬⺭⺮⺯⺰⺱⺲⺳⺴⺵⺶⺷⺸⺹⺺⺻⺼⺽⺾⺿⻀⻁⻂⻃⻄⻅⻆⻇⻈⻉⻊⻋⻌⻍"
    "⻎⻏⻐⻑⻒⻓⻔⻕⻖⻗⻘⻙⻚⻛⻜⻝⻞⻟⻠⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳",
    "厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵旡日月歺母民氵氺灬爫爫丬牛"
    "犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶"
    "辶邑钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟",
)
_LOOK_ALIKES = re.compile("[\ufb00-\ufb06\u2f00-\u2fdf]")  # ligatures, and the other radicals
_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff\ufe00-\ufe0d\U000e0000-\U000e01ef]")
_POWER = re.compile(f"[{''.join(SUPERSCRIPTS.values())}]+")


def normalise_characters(text: str) -> str:
    """Spell a text with the characters that its reader would type to search for it."""
    text = text.encode(errors="replace").decode()  # half of an emoji cannot be stored or printed
    text = _LOOK_ALIKES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text).translate(_RADICALS))


def fold_for_comparison(text: str) -> str:
    """Prepare a text for comparison. Case and width are ignored, but 2¹⁰ does not become 210."""
    text = _POWER.sub(lambda power: f"^{power[0]}", normalise_characters(text))
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)  # otherwise 1½ would become 11/2
    return unicodedata.normalize("NFKC", text).casefold()


def as_superscript(text: str) -> str:
    """Write a superscript in plain text, as in 2¹⁰ or e^(ix)."""
    if text.strip() in ("st", "nd", "rd", "th", "®", "™", "°", "*", "†"):
        return text
    return _as_script(text, SUPERSCRIPTS, "^")


def as_subscript(text: str) -> str:
    """Write a subscript in plain text, as in H₂O or v_(max)."""
    return _as_script(text, SUBSCRIPTS, "_")


def _as_script(text: str, script_forms: dict[str, str], sign: str) -> str:
    """Use Unicode's small characters if they all exist, and otherwise `sign` and brackets."""
    content = text.strip()
    if all(character in script_forms for character in content):
        return "".join(script_forms.get(character, character) for character in text)
    return text.replace(content, f"{sign}({content})")
