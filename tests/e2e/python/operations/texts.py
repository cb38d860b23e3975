"""Texts that do not repeat, and in which the screen finds nothing."""

from dataclasses import dataclass
from random import Random

LONGEST = 4000
SHORT = 60

ENGLISH = """
    after afternoon along apple around autumn basket beach before behind bicycle blanket bread
    bridge bring busy calm candle carry castle cheese choose cloud coffee collect concert cook
    corner cousin dinner early evening farm ferry field finish flower forest fresh garden gather
    gentle green guitar harbour hill island journey kitchen ladder lake later lemon library
    little lunch market maybe meadow morning mountain museum near noodles often orange paint
    park pencil piano picnic quiet rain river salad season slowly soup spring station summer
    table tennis the theatre together tomorrow tower train under valley village visit walk warm
    weekend window winter with yellow
"""
CHINESE = """
    今天 明天 周末 早上 下午 晚上 春天 夏天 秋天 冬天 公园 河边 山上 海边 花园 厨房
    车站 市场 学校 书店 散步 跑步 游泳 爬山 画画 唱歌 做饭 喝茶 看书 种花 苹果 面条
    饺子 米饭 青菜 豆腐 西瓜 咖啡 点心 月饼 天气 下雨 阳光 微风 白云 星星 树林 草地
    小桥 湖水 安静 热闹 暖和 凉快 新鲜 漂亮 慢慢 一起 也许 然后 邻居 同学 朋友 孩子
    老师 火车 轮船 窗户 桌子 雨伞 音乐 电影 网球 钢琴 故事 风景 准备 喜欢 打算 参观
"""
ENGLISH_WORDS, CHINESE_WORDS = ENGLISH.split(), CHINESE.split()


@dataclass(frozen=True)
class Style:
    is_chinese: bool = False
    length: int = SHORT

    @property
    def is_long(self) -> bool:
        return self.length > SHORT

    def __str__(self) -> str:
        language = "Chinese" if self.is_chinese else "English"
        return f"{language}, {self.length:,}" if self.is_long else f"{language}, short"

    def write(self, chance: Random) -> str:
        """A text of exactly this length."""
        text = ""
        while len(text) < self.length:
            if self.is_chinese:
                text += "".join(chance.choices(CHINESE_WORDS, k=8)) + "。"
            else:
                text += " ".join(chance.choices(ENGLISH_WORDS, k=10)).capitalize() + ". "
        return text[: self.length - 1] + ("。" if self.is_chinese else ".")


PLAIN = Style()


def styles(longest: int) -> list[Style]:
    return [Style(chinese, length) for chinese in (False, True) for length in (SHORT, longest)]
