//! Issues each coordinator a certificate from the installation's authority.

use k8s_openapi::jiff::{Timestamp, tz::Offset};
use rcgen::{
    CertificateParams, DnType, ExtendedKeyUsagePurpose, Issuer, KeyPair, PublicKeyData,
    SignatureAlgorithm, SigningKey, date_time_ymd,
};
use rustls::SignatureScheme;
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use rustls::sign::Signer;

use crate::Error;

/// Nothing renews a certificate, so it outlasts any Sweep. Its key is deleted with the Sweep.
const YEARS_VALID: i32 = 10;

pub struct Authority {
    /// As PEM.
    pub certificate: String,
    issuer: Issuer<'static, Key>,
}

/// A certificate and its key, as PEM.
pub struct Issued {
    pub certificate: String,
    pub key: String,
}

/// Helm and cert-manager write PKCS #1 and SEC 1 keys, which rustls reads and rcgen does not.
struct Key {
    signer: Box<dyn Signer>,
    algorithm: &'static SignatureAlgorithm,
}

impl Authority {
    pub fn new(certificate: String, key: &str) -> Result<Self, Error> {
        let key = Key::from_pem(key).ok_or(Error::AuthorityKey)?;
        Ok(Self { issuer: Issuer::from_ca_cert_pem(&certificate, key)?, certificate })
    }

    pub fn issue(&self, host: &str, now: Timestamp) -> Result<Issued, Error> {
        let year = i32::from(Offset::UTC.to_datetime(now).year());
        let mut params = CertificateParams::new([host.to_owned()])?;
        params.distinguished_name.push(DnType::CommonName, "Aftermath coordinator");
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        params.not_before = date_time_ymd(year - 1, 12, 31);
        params.not_after = date_time_ymd(year + YEARS_VALID, 12, 31);
        let key = KeyPair::generate()?;
        let certificate = params.signed_by(&key, &self.issuer)?.pem();
        Ok(Issued { certificate, key: key.serialize_pem() })
    }
}

impl Key {
    fn from_pem(pem: &str) -> Option<Self> {
        let der = PrivateKeyDer::from_pem_slice(pem.as_bytes()).ok()?;
        let key = rustls::crypto::ring::sign::any_supported_type(&der).ok()?;
        [
            (SignatureScheme::RSA_PKCS1_SHA256, &rcgen::PKCS_RSA_SHA256),
            (SignatureScheme::ECDSA_NISTP256_SHA256, &rcgen::PKCS_ECDSA_P256_SHA256),
            (SignatureScheme::ECDSA_NISTP384_SHA384, &rcgen::PKCS_ECDSA_P384_SHA384),
            (SignatureScheme::ED25519, &rcgen::PKCS_ED25519),
        ]
        .into_iter()
        .find_map(|(scheme, algorithm)| {
            Some(Self { signer: key.choose_scheme(&[scheme])?, algorithm })
        })
    }
}

impl SigningKey for Key {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rcgen::Error> {
        self.signer.sign(message).map_err(|_| rcgen::Error::RemoteKeyError)
    }
}

impl PublicKeyData for Key {
    /// Signing another key's certificate does not need it.
    fn der_bytes(&self) -> &[u8] {
        &[]
    }

    fn algorithm(&self) -> &'static SignatureAlgorithm {
        self.algorithm
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rustls::RootCertStore;
    use rustls::client::WebPkiServerVerifier;
    use rustls::client::danger::ServerCertVerifier;
    use rustls::pki_types::{CertificateDer, UnixTime};

    use super::*;
    use crate::fixtures;

    fn trusted(authority: &Authority, issued: &Issued, host: &'static str) -> bool {
        let der = |pem: &str| CertificateDer::from_pem_slice(pem.as_bytes()).unwrap();
        let mut roots = RootCertStore::empty();
        roots.add(der(&authority.certificate)).unwrap();
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds simply")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let verifier = WebPkiServerVerifier::builder_with_provider(roots.into(), provider);
        let (certificate, host) = (der(&issued.certificate), host.try_into().unwrap());
        let verifier = verifier.build().unwrap();
        verifier.verify_server_cert(&certificate, &[], &host, &[], UnixTime::now()).is_ok()
    }

    #[test]
    fn a_certificate_is_good_for_its_host_and_its_authority_alone() {
        let authority = fixtures::authority();
        let issued = authority.issue("a.team.svc", Timestamp::now()).unwrap();
        assert!(trusted(&authority, &issued, "a.team.svc"));
        assert!(!trusted(&authority, &issued, "b.team.svc"));
        assert!(!trusted(&fixtures::authority(), &issued, "a.team.svc"));
    }
}
