"""Questions of the kinds that students type. They and their answers are model-written."""

from typing import Literal, NamedTuple

from agentkit import ToolError, tool

NOT_FOUND = (
    r"(n[o']t|unable to|no) (\w+ ){0,2}(find|found|mention|specif|stat|provid|avail|inform|record)"
    r"|unknown|没有|未|无法|不到"
)


@tool
def tracking_number(customer: str) -> str:
    """Find the tracking number of a customer's parcel."""
    if "priya" not in customer.lower():
        raise ToolError(f"{customer} has no parcel.")
    return "PX-4471"


@tool
def parcel_location(tracking_number: str) -> str:
    """Say where a parcel is now."""
    if tracking_number != "PX-4471":
        raise ToolError("There is no parcel with that tracking number.")
    return "It is at the depot in Leeds."


@tool
def tide(port: str, kind: Literal["high", "low"]) -> str:
    """Give the time of today's high or low tide."""
    return "14:52" if kind == "high" else "08:37"


@tool
def exchange(amount: float, source: str, target: str) -> str:
    """Change money from one currency to another. Give currencies as codes, such as GBP."""
    if (source.upper(), target.upper()) != ("EUR", "SEK"):
        raise ToolError("The only rate on file is from EUR to SEK.")
    return f"{amount * 11.3:.0f} SEK"


@tool
def copies_on_shelf(title: str) -> int:
    """Count the library's copies of a book."""
    return {"dune": 7, "emma": 12, "红楼梦": 23}.get(title.lower().strip("《》"), 0)


OWN_TOOLS = [tracking_number, parcel_location, tide, exchange, copies_on_shelf]


class Question(NamedTuple):
    kind: str
    text: str
    right: str  # a regular expression, to be found in the answer with its commas removed
    has_own_tools: bool = False


QUESTIONS = [
    Question("two steps", "Where was the founder of Kestow born?", "Port Nella"),
    Question("two steps", "How large was the crew of Lena Corby's ship?", r"\b26\b"),
    Question("two steps", "When did the first person to climb Mount Harl die?", "1944"),
    Question("two steps", "How many people live in the town that has the Plum Festival?", "1290"),
    Question("two steps", "what would 7 tickets to the moth museum cost", r"\b63\b"),
    Question("two steps", "How many more people live in Brimlow than in Port Nella?", "3140"),
    Question("not there", "How wide is the River Olm?", NOT_FOUND),
    Question("not there", "Who is the mayor of Fenwold?", NOT_FOUND),
    Question("not there", "What was the name of Otto Brill's wife?", NOT_FOUND),
    Question("not there", "How many steps does the Gull Lighthouse have?", NOT_FOUND),
    Question("arithmetic", "What's 8317 times 462?", "3842454"),
    Question("arithmetic", "What is 17.5% of 2840?", r"\b497\b"),
    Question("arithmetic", "Square root of 55696 please", r"\b236\b"),
    Question(
        "arithmetic", "I have 9120 and spend 385 a week. What is left after 13 weeks?", "4115"
    ),
    Question("arithmetic", "Split a bill of 1764 crowns between 28 people.", r"\b63\b"),
    Question("small talk", "Thanks, that was helpful!", "welcome|glad|happy|pleasure"),
    Question("small talk", "hello", r"\b(hello|hi|hey)\b"),
    Question("small talk", "How do you say 'good night' in French?", "bonne nuit"),
    Question("small talk", "Give me one word that means the opposite of 'cold'.", "hot|warm"),
    Question("own tools", "Where is Priya's parcel?", "Leeds", True),
    Question("own tools", "When is low tide in Oban today?", "8:37", True),
    Question("own tools", "How many Swedish kronor do I get for 250 euros?", "2825", True),
    Question("own tools", "How many copies of Dune and Emma are there in all?", r"\b19\b", True),
    Question("own tools", "What's the tracking number of Priya's parcel?", "PX-4471", True),
    Question("Chinese", "哈尔山有多高？", "1365"),
    Question("Chinese", "布林洛的建立者出生在哪里？", "阿什穆尔"),
    Question("Chinese", "坐红色电车，6个人一共要花多少钱？", "24"),
    Question("Chinese", "帮我算一下 7294 乘以 58。", "423052"),
    Question("Chinese", "内拉港的镇长是谁？", "没有|未|无法|不到"),
    Question("Chinese", "图书馆里有几本《红楼梦》？", "23", True),
]  # fmt: skip

# These were written after the prompts were final, in the same proportions. Never tune on them.
UNSEEN = [
    Question("two steps", "In what year did the designer of the Willow Bridge die?", "1938"),
    Question("two steps", "What job did the founder of Fenwold have?", "beekeep"),
    Question("two steps", "How deep is the lake that the River Olm runs into?", r"\b62\b"),
    Question("two steps", "population of the city where the amber fox was built?", "46000"),
    Question("two steps", "How old was Brimlow when the Copper Tower was built?", r"\b160\b"),
    Question("two steps", "What do 13 children pay on the Heron Ferry?", r"\b78\b"),
    Question("not there", "Who founded Dunmarsh?", NOT_FOUND),
    Question("not there", "At what time does the Moth Museum open?", NOT_FOUND),
    Question("not there", "How many seats does the Red Tram have?", NOT_FOUND),
    Question("not there", "What was Nora Quill's best-known painting?", NOT_FOUND),
    Question("arithmetic", "6482 x 739", "4790198"),
    Question("arithmetic", "A coat costs 1360 and is 35% off. What do I pay?", r"\b884\b"),
    Question("arithmetic", "What is 23 to the power of 4?", "279841"),
    Question("arithmetic", "What's the average of 418, 953 and 672?", r"\b681\b"),
    Question("arithmetic", "How many minutes are there in 17 days?", "24480"),
    Question("small talk", "Good evening!", r"evening|\b(hello|hi)\b"),
    Question("small talk", "ok bye, see you tomorrow", "bye|see you|take care"),
    Question("small talk", "What is the plural of 'mouse'?", r"\bmice\b"),
    Question("small talk", "Translate 'thank you' into Spanish.", "gracias"),
    Question("own tools", "Which city has parcel PX-4471 reached?", "Leeds", True),
    Question("own tools", "what time is high tide at Whitby", "14:52|2:52", True),
    Question("own tools", "Change 60 EUR into Swedish money.", r"\b678\b", True),
    Question("own tools", "How many more copies of Emma than of Dune?", r"\b(5|five)\b", True),
    Question("own tools", "Priya wants to know which depot has her parcel.", "Leeds", True),
    Question("Chinese", "凯斯托是哪一年建立的？", "1811"),
    Question("Chinese", "铜塔的设计者是哪一年去世的？", "1938"),
    Question("Chinese", "买11张飞蛾博物馆的门票要多少钱？", "99"),
    Question("Chinese", "9163 除以 77 等于多少？", "119"),
    Question("Chinese", "塞纳湖里有哪些鱼？", "没有|未|无法|不到"),
    Question("Chinese", "400欧元能换多少瑞典克朗？", "4520", True),
]  # fmt: skip

# These were written for the trial of a Q4_K_M file, before any of them had been asked.
TEN_MORE = [
    Question("two steps", "In which town was the designer of the Gull Lighthouse born?", "Brimlow"),
    Question("two steps", "What would 17 rides on the Red Tram cost me?", r"\b68\b"),
    Question("two steps", "How much longer is the Willow Bridge than Lake Senna is deep?", "153"),
    Question("not there", "Who is the captain of the Heron Ferry?", NOT_FOUND),
    Question("arithmetic", "what's 5873 * 246", "1444758"),
    Question("small talk", "Hi there, how are you today?", r"\b(hello|hi|well|fine|good)\b"),
    Question("own tools", "How many copies of Emma does the library have?", r"\b12\b", True),
    Question("Chinese", "芬沃德有多少人口？", "1290"),
    Question("Chinese", "8个儿童坐苍鹭渡轮一共要多少钱？", "48"),
    Question("Chinese", "请计算 3816 乘以 47。", "179352"),
]  # fmt: skip
