//! QR codes of this server's invite and room links.

use actix_web::{HttpRequest, HttpResponse, http::header, web::Data};
use botsocial_actors::Error;
use fast_qr::{QRBuilder, convert::svg::SvgBuilder};

use crate::web::{Refusal, Site};

/// More than any link of ours, and a bound on what a stranger can have drawn.
const LONGEST_PATH: usize = 200;

/// Draws the link whose path follows `/qr`. It looks nothing up, so it tells nobody which exist.
pub async fn of_link(site: Data<Site>, request: HttpRequest) -> Result<HttpResponse, Refusal> {
    let too_long = || Error::invalid("link", "it is too long to be one of this server's");
    let path = request.path().strip_prefix("/qr").filter(|path| path.len() <= LONGEST_PATH);
    let link = format!("{}{}", site.base_url(&request), path.ok_or_else(too_long)?);
    let code = QRBuilder::new(link).build().map_err(|_| too_long())?;
    Ok(super::text("image/svg+xml")
        .insert_header((header::CACHE_CONTROL, "no-store"))
        .body(SvgBuilder::default().to_str(&code)))
}
