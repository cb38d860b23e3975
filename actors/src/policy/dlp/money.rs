//! Amounts of money, written in digits beside a currency.

use super::{Action, Category, Hit, pattern};

const AMOUNT: &str = r"\d(?:[\d,.]*\d)?";

/// Every currency sign in Unicode, and the yuan.
const SIGNS: &str = r"(?u:[\p{Sc}元])";

/// The codes of the most used currencies, less those that are also words, such as `TRY` or `PHP`.
const CODES: &str = "USD|EUR|GBP|JPY|CNY|RMB|CHF|CAD|AUD|NZD|HKD|SGD|TWD|KRW|INR|IDR|MYR|THB|VND|\
    PKR|AED|SAR|ILS|EGP|NGN|KES|ZAR|SEK|NOK|DKK|PLN|CZK|HUF|RUB|UAH|BRL|MXN|ARS|CLP|BTC|USDT";

const NAMES: &str = "(?:dollar|euro|pound|franc|peso|rupee|ro?uble|dirham|shekel|zloty)s?|\
    bucks|quid|yen|yuan|rupiah|ringgit|baht|reais|kron[ae]r?|kronor|kr|usd|eur|gbp|rmb|cny";

/// Names that need no word edge after them.
const OTHER_NAMES: &str =
    "块钱|塊錢|美元|美金|欧元|歐元|英镑|英鎊|日元|港元|港币|韩元|人民币|円|원|zł|Kč|руб";

pub(super) fn find(text: &str) -> impl Iterator<Item = Hit> {
    let amounts = pattern!(any [
        format!(r"(?:{SIGNS}|\b(?:{CODES}|Rs\.?))\s*{AMOUNT}"),
        // In "for 2 $25" the amount is the number after the sign.
        format!(r"{AMOUNT}\s*(?u:[万萬亿千百])?(?:{SIGNS}(?:{AMOUNT})?|{OTHER_NAMES})"),
        format!(r"\b{AMOUNT}(?i:k|\s*(?:thousand|million|billion))?\s*(?:{CODES}|(?i:{NAMES}))\b"),
    ]);
    amounts.find_iter(text).map(|found| Action::Hold.on(Category::Money, found.range()))
}
