//! Whom the client trusts: the system's roots, or those in `SSL_CERT_FILE` and `SSL_CERT_DIR`.

use std::sync::{Arc, LazyLock};

use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        WebPkiServerVerifier,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_name,
    },
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};

use crate::ClientError;

/// The roots are read once, when they are first needed.
pub(crate) fn config() -> Result<Arc<ClientConfig>, ClientError> {
    static CONFIG: LazyLock<Result<Arc<ClientConfig>, String>> = LazyLock::new(load);
    CONFIG.clone().map_err(ClientError::NoRoots)
}

fn load() -> Result<Arc<ClientConfig>, String> {
    let (found, mut roots) = (rustls_native_certs::load_native_certs(), RootCertStore::empty());
    roots.add_parsable_certificates(found.certs.iter().cloned());
    #[expect(
        deprecated,
        reason = "it lacks post-quantum key exchange, but sqlx builds it already, and the other takes minutes"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let usual =
        WebPkiServerVerifier::builder_with_provider(roots.into(), Arc::clone(&provider)).build();
    let usual = usual
        .map_err(|_| found.errors.first().map_or("none was found".into(), ToString::to_string))?;
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let (builder, verifier) = (
        builder.map_err(|cause| cause.to_string())?.dangerous(),
        Verifier { usual, roots: found.certs },
    );
    Ok(Arc::new(builder.with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth()))
}

/// The library words its commonest refusals as the names of its own types.
pub(crate) fn in_words(flaw: &CertificateError) -> String {
    match flaw {
        CertificateError::UnknownIssuer | CertificateError::Other(_) => {
            "no trusted root vouches for its certificate".into()
        }
        CertificateError::NotValidForNameContext { expected, .. } => {
            format!("its certificate is not valid for name {}", expected.to_str())
        }
        flaw => flaw.to_string(),
    }
}

/// The usual checks, but a trusted root may be a server's own certificate. `openssl req -x509` makes
/// such a one, and curl and Python take it.
#[derive(Debug)]
struct Verifier {
    usual: Arc<WebPkiServerVerifier>,
    roots: Vec<CertificateDer<'static>>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match self.usual.verify_server_cert(own, chain, name, ocsp, now) {
            // Its dates have been checked by then, and have errors of their own.
            Err(Error::InvalidCertificate(CertificateError::Other(_)))
                if self.roots.contains(own) =>
            {
                verify_server_name(&ParsedCertificate::try_from(own)?, name)?;
                Ok(ServerCertVerified::assertion())
            }
            outcome => outcome,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        own: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.usual.verify_tls12_signature(message, own, signed)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        own: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.usual.verify_tls13_signature(message, own, signed)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.usual.supported_verify_schemes()
    }
}
