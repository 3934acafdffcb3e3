"""The English and Chinese words of questions about tables. They are matched in lower case and Simplified characters."""

import re

from deskhand.agent.queries.query import Test

EDGE = r"(?:(?<![a-z0-9])|(?![a-z0-9]))"  # of a word. Chinese has one at every character


def phrases(pattern: str) -> re.Pattern[str]:
    return re.compile(f"{EDGE}(?:{pattern}){EDGE}")


def any_of(words: str) -> re.Pattern[str]:
    return phrases("|".join(sorted(words.split(), key=len, reverse=True)))


SMALL_NUMBERS = {
    word: number
    for words in ("one two three four five six seven eight nine ten", "一 二 三 四 五 六 七 八 九 十 十一 十二")
    for number, word in enumerate(words.split(), 1)
} | {"两": 2, "zero": 0, "twelve": 12, "twenty": 20}
SMALL_NUMBER = "|".join([r"\d{1,3}", *sorted(SMALL_NUMBERS, key=len, reverse=True)])
MONTH_NAME = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may(?! (?:i|we)\b)|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)


def small_number(text: str) -> int:
    return int(text) if text.isdecimal() else SMALL_NUMBERS[text]


# What a `Query` cannot express.
BEYOND = phrases(
    r"percent(age)?|share|proportion|ratio|fraction|median|deviation|difference|growth|grow|grew|change|trend|increase"
    r"|decrease|why|explain|summari[sz]e|describe|if|than (the )?average|(above|below) (the )?average|cumulative"
    r"|how (many|much) (more|less|fewer)|(second|third|2nd|3rd)[ -](\w+est|most)|both|never|duplicates?|same"
    r"|百分|占比|比例|比重|中位|相差|差额|增长|增加|减少|同比|环比|趋势|为什么|总结|如果|于平均|过平均|从未|重复|第[二三][高大多低小少]"
)

# Each comes before those that it holds: "no more than" before "more than".
COMPARISONS: dict[Test, str] = {
    "at_least": r"at least|not? (?:less|fewer|lower) than|>=|≥|不[少低小]于|至少|大于等于",
    "at_most": r"at most|up to|not? (?:more|greater|higher) than|<=|≤|不超过|不[多高大]于|至多|小于等于",
    "above": r"(?:more|greater|higher|larger|bigger|older) than|over|above|exceed(?:s|ed|ing)?|>|超过|[大高多]于",
    "below": r"(?:less|fewer|lower|smaller|younger|cheaper) than|under|below|<|[小低少]于|不到|不足|不满",
    "is": r"exactly|equals?(?: to)?|=|等于",
}
COMPARISONS_AFTER: dict[Test, str] = {
    "at_least": r"(?:or|and) (?:more|above|over|higher|greater|older|up)|[及或]?以上",
    "at_most": r"(?:or|and) (?:less|fewer|below|under|lower|younger)|[及或]?以[下内]",
}
SCALES = {"k": 3, "thousand": 3, "千": 3, "万": 4, "m": 6, "million": 6, "百万": 6, "亿": 8, "bn": 9, "billion": 9}

# By role, and likewise in order.
OPERATORS = {
    "latest": phrases(r"most recent(ly)?|latest|newest|last|最[近新晚后]"),
    "earliest": phrases(r"earliest|first|最早"),
    "count": phrases(
        r"how many|how often|(number|count|no\.) of|count|headcount|(多少|几)(?=[一-鿿])(?![钱元块呢啊吗])"
        r"|总?[人笔条个次行单]数|总数(?!量)|数目"
    ),
    "distinct": phrases(r"distinct|different|unique|separate|不同"),
    "average": phrases(r"average|mean|avg|平均[值数]?|均值|人均"),
    "sum": phrases(
        r"totals?|totall?ed|sum(med)?|add(s|ed)?( up| together)?|altogether|combined|overall|in all(?= ?[?.]|$)"
        r"|[总一]?共计?|[合总累]计|总[和额]?|加起来"
    ),
    "how_much": phrases(r"how much|多少钱?"),
    "most": phrases(r"most( often| common| frequent(ly)?| popular)|most(?! expensive)|busiest|最多|最常见?"),
    "fewest": phrases(r"fewest|least(?! expensive)|最少"),
    "largest": phrases(r"(larg|bigg|high|great)(er|est)|max(imum)?|best|most expensive|oldest|最[大高贵好]值?"),
    "smallest": phrases(
        r"(small|low)(er|est)|min(imum)?|worst|cheapest|least expensive|youngest|最([小低差]值?|便宜|年轻)"
    ),
    "top": phrases(r"top|排名前|前(?=[\d一二两三四五六七八九十])"),
    "bottom": phrases(r"bottom"),
    "single": phrases(r"single|individual|单[笔次个]|[哪那]?一[笔条]|哪[笔条]"),
    "each": phrases(r"(for |in )?(each|every)|per|by|breakdown|compare|respectively|按照?|每个?|各个?|分别"),
    "who": phrases(r"who|whom|whose|谁"),
    "when": phrases(r"when|什么时候|何时"),
    "which": phrases(r"which|哪[个些位家种类一]?"),
    "list": phrases(r"list|show|display|列出|列举|显示"),
    "besides": phrases(r"[以之]外|除外"),
    "not": phrases(
        r"(\w+n['’]t)|not|non|no|without|missing|excluding|exclude|except|outside|(other|apart|aside) (than|from)"
        r"|除[了去]?|不(包[括含]|[是在含算])?|没有?|非|未"
    ),
    "or": phrases(r"or|或者?|还是"),
}
_COMPUTING_ROLES = ("count", "sum", "average", "how_much", "most", "fewest", "largest", "smallest", "top")
COMPUTING = re.compile("|".join(OPERATORS[role].pattern for role in _COMPUTING_ROLES))
COUNT_AFTER = "数量 数 个数 数目 总数"  # what is counted comes before these. The first may also name a column
INTERVALS = {
    "month": phrases(r"month(s|ly)?|月[份度]?"),
    "quarter": phrases(r"quarter(s|ly)?|季度?"),
    "year": phrases(r"year(s|ly)?|annual(ly)?|年[份度]?"),
    "day": phrases(r"days?|daily|dates?|日期|天|日"),
}

# Words for a row: of any table, of one with amounts of money, and of one with people.
ANY_ROWS = any_of("rows? records? entry entries lines? times? items? ones? 记录 数据 条目 条 笔 行 次 项")
TABLE_WORDS = any_of("rows records entries 记录 条目")  # these point to a table by themselves
TRADE_ROWS = any_of(
    """sales? orders? transactions? purchases? deals? payments? invoices? expenses? bills? receipts? claims? charges?
    订单 交易 销售 发票 报销 付款 流水 账目 开支 费用 消费 单"""
)
COUNTED_TRADE = any_of("orders? transactions? deals? 订单")  # "total orders" is a count, "total sales" a sum
PEOPLE_ROWS = any_of("people persons? employees? staff workers? members? colleagues? hires? 员工 职工 人员 同事 人")

# Words that may stand for each other, be it as the name of a column or as a value in one.
AMOUNT = "amount total value worth money sum 金额 总额 总价 合计 价值 钱"
INCOME = "revenue income sales turnover takings earn earnings receive 销售额 营业额 收入 营收 销售金额 业绩 赚"
SPENDING = "expense expenditure spend spent spending cost paid pay 支出 花费 费用 开支 成本 消费 花 付 支付"
WAGES = "salary wage payroll compensation 工资 薪资 薪水 月薪 年薪 薪酬"
SALARY = f"{WAGES} pay paid earn earner"
PRICE = "price cost 单价 价格 售价"
QUANTITY = "quantity qty units pieces volume 数量 销量 件数 件 台"
AGE = "age aged old 年龄 岁"
PERSON = "name employee person salesperson rep customer client owner 姓名 员工 经办人 销售员 负责人 客户"
YES = "yes y true 是"
NO = "no n false 否"
SYNONYMS = (
    SALARY,
    PRICE,
    AMOUNT,
    INCOME,
    SPENDING,
    QUANTITY,
    AGE,
    "customer client buyer 客户 顾客",
    "supplier vendor merchant payee 供应商 商家",
    "region area territory 地区 区域 大区",
    "department dept team division 部门",
    "category type kind 类别 分类 类型 科目",
    "product item goods 产品 商品 品名",
    "city town location office 城市",
    "title role position job 职位 岗位",
    "hire join start 入职",
    "female woman women f 女 女性",
    "male man men m 男 男性",
)
AGE_WORDS = phrases(r"(old|young)(er|est)|岁|最年轻")
ADDITIVE = phrases(
    r"amount|total|value|sales|revenue|income|cost|spen[dt]|expenses?|profit|quantity|qty|units|hours"
    r"|额|[数销]量|收入|支出|费|利润|成本"
)
CODE_ENDING = re.compile(r"[ _]?(?:(?<![a-z])(?:id|no\.?|number|code|ref)|#|编?号码?|代码)$")
NAME_ENDING = re.compile(r"[ _]?(?:(?<![a-z])name|名称?)$")

FUNCTION_WORDS = any_of(
    """a about across all also am among an and any are as at be been being between but can could did do does during
    far find for from get give got had has have here how i in into is it its just know like me much my need of on only
    our out please s see so tell that the their them there these they this those to together up us want was we were
    what whats where will with within would you your he she his her d ve ll let many some whole entire ever
    instead now ok okay then everything everyone everybody anything anyone anybody 那么 大家
    的 了 是 在 有 和 与 及 以及 并且 且 而 我们 我 你 请问 请 帮 一下 所有 全部 都 里面 里 中 内 这 那 该 其中
    吗 呢 啊 吧 什么 为 从 到 给 对 于 向 由 把 被 个 位 名 家 种 类 些 份 张 上 过 地 得 一 来 下 他 她 们 期间"""
)
# They say nothing about which rows are meant. "Cancelled" or "returned" would.
NEUTRAL_WORDS = any_of(
    """according amounted appears? based belongs? billed booked bought brings? brought buys? calculate called came
    columns? comes? compute contains? counting data dated done fields? figures? file[sd]? generated? go goes happen(ed)?
    held holds? included? includes including invoiced issued listed located logged made makes? named occur(s|red)?
    ordered placed? purchased? rank(ed)? recorded registered sells? selling sheet size sold spreadsheet tables? take
    taken took went works? worked working workbook employed company period grand gross terms dollars? euros? pounds?
    claimed yuan 表格 工作表 表 列 文件 统计 计算 算 查询 查 告诉 根据 发生 产生 属于 来自 工作 公司 卖出 卖 售出 购买
    买 下单 做 出现 涉及 情况 方面 元 块 部 区 市 省 达到 叫 用 经手"""
)
OCCURRING = phrases(r"appears?|occurs?|often|common|frequent(ly)?|popular|busiest|出现|常见?")
BEFORE_A_NAME = re.compile(r"(?:\b(?:for|in|from|to|at|by|with|named|called|on)(?: the)? |[\"“'‘「])$")
