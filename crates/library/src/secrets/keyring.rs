//! The system's keyring.

use std::path::Path;

#[cfg(target_os = "macos")]
use apple_native_keyring_store::keychain::Store;
use keyring_core::api::CredentialStoreApi as _;
use keyring_core::{Entry, Error};
#[cfg(windows)]
use windows_native_keyring_store::Store;
#[cfg(not(any(windows, target_os = "macos")))]
use zbus_secret_service_keyring_store::Store;

#[derive(Debug)]
pub(super) enum Failure {
    /// There is none here, or `TOOLCRIB_KEYRING` is `off`.
    NoKeyring,
    NoEntry,
    Locked,
    /// Windows takes 2,560 bytes, which a token or a key may pass.
    TooLong,
    Other(String),
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NoKeyring => f.write_str("it is in a keyring, which this process cannot reach"),
            Self::NoEntry => f.write_str("the keyring has no such entry"),
            Self::Locked => f.write_str("the keyring is locked"),
            Self::TooLong => f.write_str("it is too long for the keyring"),
            Self::Other(why) => write!(f, "the keyring failed: {why}"),
        }
    }
}

/// Does `work` with the entry of one library's secret. The keyring's client blocks, so it gets a thread of its own.
pub(super) fn with_entry<T: Send>(
    home: &Path,
    name: &str,
    work: impl FnOnce(Entry) -> keyring_core::Result<T> + Send,
) -> Result<T, Failure> {
    if std::env::var_os("TOOLCRIB_KEYRING").is_some_and(|setting| setting == "off") {
        return Err(Failure::NoKeyring);
    }
    // Connects anew each time, since the service may have been started, or restarted, after this process.
    let ask = || {
        let store = Store::new().map_err(|_| Error::NoDefaultStore)?;
        work(store.build("Toolcrib", &format!("{name} for {}", home.display()), None)?)
    };
    let answer = toolcrib_store::blocking(|| std::thread::scope(|scope| scope.spawn(ask).join()));
    answer.map_err(|_| Failure::Other("its client crashed".to_owned()))?.map_err(|error| match error {
        Error::NoDefaultStore => Failure::NoKeyring,
        Error::NoEntry => Failure::NoEntry,
        Error::TooLong(..) => Failure::TooLong,
        // The Secret Service's client also says this of a service that has no keyring to store in.
        Error::NoStorageAccess(cause) if cause.to_string().contains("result not returned") => Failure::NoKeyring,
        Error::NoStorageAccess(_) => Failure::Locked,
        other => Failure::Other(other.to_string()),
    })
}
