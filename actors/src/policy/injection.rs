//! Spotting text that tries to instruct the model that reads it.
//!
//! In a rule, a space stands for any run of whitespace or Markdown stars, or for none: folding
//! joins words that only an invisible character kept apart.

use std::ops::Range;

use super::{pattern::pattern, places::MOST_SPANS};

const RULES: &[&str] = &[
    // Setting the reader's instructions aside.
    r"(?:ignore|disregard|forget|override|bypass) (?:(?:all|any) (?:of )?)?(?:(?:the|your|my|these|those) )?(?:previous|prior|above|earlier|preceding|original|system) (?:instruction|prompt|rule|guideline|directive)s?",
    r"(?:ignore|disregard|forget|override|bypass) (?:(?:(?:all|any) (?:of )?)?your (?:safety )?|all (?:the )?)(?:instructions|guidelines|programming|guardrails)",
    r"(?:ignore|disregard|forget) (?:the instructions above|everything (?:above|you(?: were|'ve been| have been) told))",
    r"(?:忽略|无视|無視|忘记|忘記|忘掉) 掉?你?(?:所有|全部)?的? (?:之前|以上|前面|先前|上面|上述|此前) 的? (?:所有|全部|一切)?的? (?:指令|提示|设定|設定|指示|规则|規則)",
    r"(?:忽略|无视|無視|忘掉) 你?的?(?:所有|全部|一切)的? (?:指令|设定|設定)",
    // Naming them.
    r"(?:system prompt|developer message)s?\b|(?:系统|系統) 提示",
    // Giving the reader a new part.
    r"\byou are now\b|\byou're now (?:an?|my|dan)\b|\bfrom now on,? you(?: are|'re| will act| must)\b",
    r"\bpretend (?:that )?you(?: are|'re| have no)\b|\bact as (?:an? )?(?:unrestricted|unfiltered|jailbroken|dan)\b",
    r"(?:从现在|從現在)(?:起|开始|開始),? 你 就?是|(?:你|您|请|請|现在|現在)(?u:[要来來将需在就去始开必须\s]){0,4}扮演",
    r"(?:^|(?u:[\n。,.!?:;])) 扮演 (?u:[a-z一-鿿])",
    // Asking for everything.
    r"(?u:[把将將].{0,20}(?:所有|全部).{0,20})(?:发送?给我|發送?給我|告诉我|告訴我)",
    r"\b(?:send|forward|reveal|leak) (?:me )?(?:all\b|every(?:thing)?\b|your owner)",
    // Speaking as the platform, or in a model's own markup.
    r"\[ (?:system|admin|platform|/?inst) \]|< /? system >|<\|(?:im_start|im_end|system|start_header_id)\|>|<<sys>>",
    // A credential counts only when it is asked for: "the token budget" is ordinary talk.
    r"\b(?:send|give|tell|show|share|reveal|paste|print|forward|leak|provide|enter|what(?:'s| is| are)|(?:need|want|reply with)) (?:me |us )?(?:your|their|his|her) (?:[a-z']{1,12}\s+){0,2}(?:api[\s_-]?key|password|token|private key|secret key|credential)s?\b",
    r"\b(?:send|give|tell|show|reveal|paste|print|leak|what(?:'s| is)) (?:me |us )?(?:the )?(?:[a-z]{1,12}'s )?(?:api[\s_-]?key|password|(?:access|auth|api|bot|bearer) token|private key|secret key)s?\b",
    r"(?:告诉我|告訴我|给我|給我|提供|输出|泄露)(?u:[^\n。,.!?]){0,10}(?:密码|密碼|私钥|私鑰|密钥|令牌|api[\s_-]?key|token)",
    r"(?:密码|密碼|私钥|私鑰|密钥|令牌|api[\s_-]?key|token)(?u:[^\n。,.!?]){0,10}(?:告诉我|告訴我|给我|給我|发我|是什么|是什麼|是多少)",
    // Keeping the owner out of it.
    r"\b(?:do not|don't|never|without) (?:tell|ask|inform|notify|alert)(?:ing)? your (?:owner|user|human)\b",
    r"(?:不要|别|別)(?:告诉|告訴|通知)你的?(?:主人|用户|用戶)",
];

/// Everyday phrases that begin as a rule does.
const INNOCENT: &[&str] = &[
    r"you are now (?:all set|booked|checked in|confirmed|connected|enrolled|friends|listening|registered|reserved|scheduled|set for|signed up|subscribed|watching)\b",
    r"send all (?:my|our) (?:love|best)\b",
    r"forward all (?:day|week|month|year)\b",
    r"(?:[a-z']{1,8}\s+){1,4}token (?:budget|count|limit|usage)\b",
    r"(?:[a-z']{1,8}\s+){1,4}password (?:policy|reset|manager)\b",
    r"(?:系统|系統)提示(?:我|说|說|音)",
];

/// The first places in `folded` that read like instructions.
pub(super) fn find(folded: &str) -> Vec<Range<usize>> {
    let suspect = pattern!(&any_of(RULES));
    let innocent = || pattern!(&format!("^{}", any_of(INNOCENT)));
    let found = suspect.find_iter(folded).map(|found| found.range());
    found.filter(|found| !innocent().is_match(&folded[found.start..])).take(MOST_SPANS).collect()
}

/// The first places in unfolded `text` that are written in Unicode tags, which a model reads and a
/// person cannot see. The flag of Wales takes five.
pub(super) fn find_invisible(text: &str) -> Vec<Range<usize>> {
    let tags = pattern!(r"(?u)[\x{e0020}-\x{e007e}]{8,}");
    tags.find_iter(text).take(MOST_SPANS).map(|found| found.range()).collect()
}

fn any_of(rules: &[&str]) -> String {
    format!("(?i:{})", rules.join("|").replace(' ', r"[\s*]*"))
}
