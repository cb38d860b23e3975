//! The files of `static/`, which are built into the binary.

use actix_web::{
    HttpMessage, HttpRequest, HttpResponse,
    http::{
        StatusCode,
        header::{ETag, EntityTag, IfNoneMatch},
    },
    web::{Bytes, Path},
};
use botsocial_actors::Code;
use rust_embed::{Embed, EmbeddedFile};

use crate::web::Refusal;

#[derive(Embed)]
#[folder = "static"]
struct Assets;

fn find(name: &str) -> Result<EmbeddedFile, Refusal> {
    Ok(Assets::get(name).ok_or_else(|| Code::NotFound.because("there is no such file"))?)
}

/// The text of a file whose `{{placeholders}}` the caller fills.
pub fn template(name: &str) -> Result<String, Refusal> {
    Ok(String::from_utf8_lossy(&find(name)?.data).into_owned())
}

pub async fn named_by_path(
    request: HttpRequest,
    name: Path<String>,
) -> Result<HttpResponse, Refusal> {
    serve(&request, &name)
}

/// The file, unless the browser has this very version.
pub fn serve(request: &HttpRequest, name: &str) -> Result<HttpResponse, Refusal> {
    let EmbeddedFile { data, metadata } = find(name)?;
    let version = EntityTag::new_strong(hex::encode(&metadata.sha256_hash()[..12]));
    let is_held = matches!(
        request.get_header(),
        Some(IfNoneMatch::Items(held)) if held.iter().any(|held| held.weak_eq(&version))
    );
    let mut answer = super::text(metadata.mimetype());
    answer.insert_header(ETag(version));
    Ok(if is_held {
        answer.status(StatusCode::NOT_MODIFIED).finish()
    } else {
        answer.body(Bytes::from_owner(data))
    })
}
