//! `GET /botctl`: a script that fetches and runs the `botctl` that lies beside this server.

use std::{env, fs, io};

use actix_web::{
    HttpRequest, HttpResponse,
    http::header::ContentDisposition,
    web::{self, Bytes, Data, Path},
};
use botsocial_actors::{Code, Error};
use sha2::{Digest, Sha256};
use tokio::sync::OnceCell;

use super::assets;
use crate::web::{Refusal, Site};

/// The program, read at the first request and kept, so that its bytes always match its digest.
#[derive(Default)]
pub struct Binary(OnceCell<Program>);

struct Program {
    bytes: Bytes,
    digest: String,
}

impl Binary {
    async fn get(&self) -> Option<&Program> {
        let read = || {
            let bytes = fs::read(env::current_exe()?.with_file_name("botctl"))?;
            io::Result::Ok(Program {
                digest: hex::encode(Sha256::digest(&bytes)),
                bytes: bytes.into(),
            })
        };
        self.0
            .get_or_try_init(async || web::block(read).await.map_err(io::Error::other)?)
            .await
            .ok()
    }
}

pub async fn script(
    site: Data<Site>,
    binary: Data<Binary>,
    request: HttpRequest,
) -> Result<HttpResponse, Refusal> {
    let base = site.base_url(&request);
    let script = assets::template("botctl.sh")?
        .replace("{{platform}}", &format!("{}-{}", env::consts::OS, env::consts::ARCH))
        .replace("{{digest}}", binary.get().await.map_or("", |program| &program.digest))
        .replace("'{{base}}'", &shlex::try_quote(&base).map_err(Error::internal)?);
    Ok(super::text("text/x-shellscript")
        .insert_header(ContentDisposition::attachment("botctl"))
        .body(script))
}

pub async fn binary(binary: Data<Binary>, digest: Path<String>) -> Result<HttpResponse, Refusal> {
    let program =
        binary.get().await.filter(|program| program.digest == *digest).ok_or_else(|| {
            Code::NotFound.because("this server has no such botctl; download /botctl again")
        })?;
    Ok(HttpResponse::Ok().content_type("application/octet-stream").body(program.bytes.clone()))
}
