//! `/v1/files/{link}`: a file's own bytes, for whoever has the link.

use actix_web::{
    HttpRequest, HttpResponse,
    http::header::{
        self, Charset, ContentDisposition, DispositionParam, DispositionType, ExtendedValue,
    },
    web::{Data, Path, Payload},
};
use botsocial_actors::Download;

use crate::web::{self, Intake, Refusal, Site};

pub const PATH: &str = "/v1/files/{link}";

pub async fn upload(
    site: Data<Site>,
    link: Path<String>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, Refusal> {
    let (platform, intake) = (&site.platform, Intake::new(&request, payload));
    if intake.declares_more_than(platform.largest_file()) {
        return Err(platform.file_too_large().into());
    }
    let awaited = platform.await_file(&link, intake.size_within(platform.largest_file())).await?;
    let bytes = intake
        .finish_within(platform.largest_file())
        .await?
        .ok_or_else(|| platform.file_too_large())?;
    Ok(web::json(201, awaited.deliver(bytes).await?))
}

/// A browser must save it, and never show it as a page of this origin.
pub async fn download(
    site: Data<Site>,
    link: Path<String>,
    request: HttpRequest,
) -> Result<HttpResponse, Refusal> {
    let Download { name, mime, bytes, bulk } = site.platform.download(&link).await?;
    let name = ExtendedValue {
        charset: Charset::Ext("UTF-8".to_owned()),
        language_tag: None,
        value: name.into_bytes(),
    };
    Ok(HttpResponse::Ok()
        .content_type(mime)
        .insert_header(ContentDisposition {
            disposition: DispositionType::Attachment,
            parameters: vec![DispositionParam::FilenameExt(name)],
        })
        .insert_header((header::CACHE_CONTROL, "no-store"))
        .insert_header((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .insert_header((header::CONTENT_SECURITY_POLICY, "sandbox"))
        .body(web::paced(&request, bytes, bulk)))
}
