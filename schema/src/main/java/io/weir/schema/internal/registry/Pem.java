package io.weir.schema.internal.registry;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Turns PEM text into key stores. */
final class Pem {
    private Pem() {}

    static KeyStore trustStore(String pem) throws IOException, GeneralSecurityException {
        KeyStore store = emptyStore();
        for (Certificate certificate : certificates(pem)) {
            store.setCertificateEntry("trusted-" + store.size(), certificate);
        }
        return store;
    }

    static KeyStore keyStore(String keyPem, String chainPem, char[] password)
            throws IOException, GeneralSecurityException {
        Certificate[] chain = certificates(chainPem);
        KeyFactory keys = KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm());
        KeyStore store = emptyStore();
        store.setKeyEntry("client", keys.generatePrivate(key(keyPem, password)), password, chain);
        return store;
    }

    private static PKCS8EncodedKeySpec key(String pem, char[] password) throws IOException, GeneralSecurityException {
        if (!pem.contains("BEGIN ENCRYPTED PRIVATE KEY")) {
            return new PKCS8EncodedKeySpec(blocks(pem, "PRIVATE KEY").get(0));
        }
        EncryptedPrivateKeyInfo encrypted =
                new EncryptedPrivateKeyInfo(blocks(pem, "ENCRYPTED PRIVATE KEY").get(0));
        AlgorithmParameters parameters = encrypted.getAlgParameters();
        // PBES2 is a family; only its parameters name the cipher.
        String algorithm = encrypted.getAlgName().equals("PBES2") ? parameters.toString() : encrypted.getAlgName();
        Cipher cipher = Cipher.getInstance(algorithm);
        cipher.init(
                Cipher.DECRYPT_MODE,
                SecretKeyFactory.getInstance(algorithm).generateSecret(new PBEKeySpec(password)),
                parameters);
        return encrypted.getKeySpec(cipher);
    }

    private static Certificate[] certificates(String pem) throws GeneralSecurityException {
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        List<Certificate> certificates = new ArrayList<>();
        for (byte[] block : blocks(pem, "CERTIFICATE")) {
            certificates.add(factory.generateCertificate(new ByteArrayInputStream(block)));
        }
        return certificates.toArray(Certificate[]::new);
    }

    private static List<byte[]> blocks(String pem, String label) throws GeneralSecurityException {
        List<byte[]> blocks = Pattern.compile("-----BEGIN " + label + "-----([^-]+)-----END")
                .matcher(pem)
                .results()
                .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
                .toList();
        if (blocks.isEmpty()) {
            throw new GeneralSecurityException("no PEM block BEGIN " + label);
        }
        return blocks;
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }
}
