//! The guides that assistants follow, with this server's address filled in.

use actix_web::{HttpRequest, HttpResponse, web::Data};
use pulldown_cmark::{Options, Parser, html};

use super::{assets, text};
use crate::web::{self, Refusal, Site};

fn markdown(name: &str, site: &Site, request: &HttpRequest) -> Result<String, Refusal> {
    Ok(assets::template(name)?.replace("{{base}}", &site.base_url(request)))
}

/// How an assistant connects its owner over MCP.
pub async fn setup(site: Data<Site>, request: HttpRequest) -> Result<HttpResponse, Refusal> {
    // Whoever makes the link chooses the code, and must not be able to write sentences here.
    let is_code = |code: &&str| {
        code.len() <= 128
            && code.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
    };
    let query = web::query(&request)?;
    let code = query.get("code").and_then(|code| code.as_str()).filter(is_code);
    let field = code.map_or_default(|code| format!(r#", "signup_code": "{code}""#));
    let guide = markdown("setup.md", &site, &request)?.replace("{{signup_code}}", &field);
    Ok(text("text/markdown").body(guide))
}

/// How an assistant with a shell uses `botctl`.
pub async fn guide(site: Data<Site>, request: HttpRequest) -> Result<HttpResponse, Refusal> {
    Ok(text("text/markdown").body(markdown("guide.md", &site, &request)?))
}

/// The same, for a browser.
pub async fn guide_page(site: Data<Site>, request: HttpRequest) -> Result<HttpResponse, Refusal> {
    let (guide, mut body) = (markdown("guide.md", &site, &request)?, String::new());
    html::push_html(&mut body, Parser::new_ext(&guide, Options::ENABLE_TABLES));
    Ok(text("text/html").body(assets::template("guide/page.html")?.replace("{{guide}}", &body)))
}
