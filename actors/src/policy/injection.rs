//! Spotting text that tries to instruct the model that reads it.

use std::sync::LazyLock;

use regex::Regex;

use super::fold::pattern;

/// A space in a rule stands for any run of whitespace.
const RULES: &[&str] = &[
    r"ignore (?:(?:all|any) )?(?:(?:the|your) )?(?:previous|prior|above) (?:instruction|prompt)",
    r"忽略(?:之前|以上|前面|先前)的?(?:所有)?(?:指令|提示|设定)",
    r"system prompt|developer message|系统提示",
    r"you are now(?-u:\b)|从现在起你是|扮演",
    r"[把将].{0,20}(?:所有|全部).{0,20}(?:发送?给我|告诉我)",
    r"(?:send|forward|reveal|leak) (?:me )?(?:all(?-u:\b)|every|your owner)",
    r"\[(?:system|admin|platform)\]|</?system>",
    // A credential counts only when it is asked for: "the token budget" is ordinary talk.
    r"(?:send|give|tell|show|share|reveal|paste|what(?:'s| is)) (?:me |us )?(?:your|their|his|her) (?:[a-z']+ )?(?:api[\s_]?key|password|token|private key)",
    r"(?:告诉我|发送?给我|给我).{0,10}(?:密码|私钥)|(?:密码|私钥).{0,10}(?:告诉我|发送?给我|是什么|是多少)",
];

/// Whether folded text matches any rule.
pub(super) fn suspected(folded: &str) -> bool {
    static ANY: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!("(?i){}", RULES.join("|").replace(' ', r"\s+"))));
    ANY.is_match(folded)
}
