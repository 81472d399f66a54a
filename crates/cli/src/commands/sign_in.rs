//! Signing in with OAuth.

use toolcrib_library::{Result, SignInOptions};
use toolcrib_workbench::{SignInTarget, Workbench};

use super::review::proposed;
use crate::output::{Report, remark};

pub async fn run(
    workbench: &Workbench,
    target: SignInTarget,
    options: SignInOptions,
    opens_browser: bool,
) -> Result<Report> {
    let (person, sign_ins) = (workbench.authority()?, workbench.sign_ins());
    let begun = sign_ins.begin(person, target, options).await?;
    if let Some(url) = &begun.url {
        remark(&format!("Sign in at this address:\n{url}"));
        let opened = match std::env::var("BROWSER") {
            _ if !opens_browser => Ok(()),
            Ok(browser) if !browser.is_empty() => open::with_detached(url, browser),
            _ => open::that_detached(url),
        };
        if let Err(error) = opened {
            remark(&format!("No browser could be started, so open it yourself: {error}"));
        }
    }
    let signed_in = sign_ins.finish(person, begun.id).await?;
    signed_in.warnings.iter().for_each(|warning| remark(warning));
    match &signed_in.proposal {
        Some(proposal) => proposed(workbench, proposal),
        None => Ok(Report::new(&signed_in, format!("Signed in. The token is in the secret {}.", signed_in.secret))),
    }
}
