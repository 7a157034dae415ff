import hashlib

import pytest

MD5, SHA1, SHA256, SHA512 = (
    hashlib.new(name, b"korvex").hexdigest() for name in ("md5", "sha1", "sha256", "sha512")
)
OTHER_MD5 = hashlib.md5(b"plim").hexdigest()


def test_hashes_by_length(found):
    text = f"{MD5.upper()}, {SHA1}\n{SHA256} {SHA512}"
    assert found(text) == [f"md5 {MD5}", f"sha1 {SHA1}", f"sha256 {SHA256}", f"sha512 {SHA512}"]


@pytest.mark.parametrize("gap", ["\n", " "])
@pytest.mark.parametrize("width", [8, 12, 16, 22, 32, 40, 50, 60, 63])
def test_a_column_of_wrapped_hashes(found, width, gap):
    digests = SHA256, SHA256[::-1]
    lines = [digest[n : n + width] for digest in digests for n in range(0, 64, width)]
    assert found("SHA-256\n" + gap.join(lines)) == [f"sha256 {digest}" for digest in digests]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{SHA256[:40]}\n{SHA256[40:]}", [f"sha256 {SHA256}"]),
        (f"{SHA256[:20]}\n{SHA256[20:]}", [f"sha256 {SHA256}"]),
        (f"SHA-512: {SHA512[:64]}\n{SHA512[64:]}", [f"sha512 {SHA512}"]),
        (f"{MD5}\n{OTHER_MD5}", [f"md5 {MD5}", f"md5 {OTHER_MD5}"]),
        (f"MD5 or SHA-256\n{MD5}\n{OTHER_MD5}", [f"md5 {MD5}", f"md5 {OTHER_MD5}"]),
        (
            f"SHA-256: {SHA256}\n\nOlder:\n{MD5}\n{OTHER_MD5}",
            [f"sha256 {SHA256}", f"md5 {MD5}", f"md5 {OTHER_MD5}"],
        ),
        (f"{MD5} 20240301", [f"md5 {MD5}"]),
        (f"Imphash: {MD5}\nJA3 hash is {OTHER_MD5}\nThumbprint\n{SHA1}", []),
        (f"MD5 | Imphash\n{MD5} | {OTHER_MD5}", [f"md5 {MD5}"]),
        (f"It stole a password\n{MD5}", [f"md5 {MD5}"]),
        (f"{hashlib.md5(b'').hexdigest()} {'0' * 32} {SHA256}ab", []),
        (f"See https://tria.ge/s/{SHA256}/report", [f"sha256 {SHA256}"]),
        (f"It gets hxxp://korvex[.]net/{MD5}", [f"url http://korvex.net/{MD5}"]),
        (f"The AES-128 key is {MD5.upper()}.", [f"aes_key {MD5}"]),
        ('It uses AES with the key "Kq8!vexKq8!vex00".', ["aes_key Kq8!vexKq8!vex00"]),
        (f"The key {SHA256} feeds AES.", [f"aes_key {SHA256}"]),
        (f"AES hides the RC4 key {MD5}.", []),
        ("The AES key is generated at random.", []),
        ("It creates a mutex named “one at a time”.", ["mutex one at a time"]),
        (r"It creates the mutex Global\Kvx_77.", [r"mutex Global\Kvx_77"]),
        ('It checks the "kvxlock" mutex.', ["mutex kvxlock"]),
        ("Mutex: kvxlock\n", ["mutex kvxlock"]),
        (
            "Mutexes\nKvxOne\nKvxTwo\nkorvex[.]net",
            ["mutex KvxOne", "mutex KvxTwo", "domain korvex.net"],
        ),
        ("It creates a mutex to run once. The mutex CreateMutexA returns is kept.", []),
    ],
)
def test_values_told_by_their_label(found, text, expected):
    assert found(text) == expected


@pytest.mark.parametrize(
    "path",
    [
        r"C:\Program Files (x86)\Korvex Tools\v1.2\kvx.exe",
        r"C:\Users\<user name>\AppData\Roaming\Korvex Cache\a.dat",
        r"C:\Documents and Settings\[user]\Start Menu\Programs\Startup\Korvex Update.lnk",
        r"%APPDATA%\{GUID}\kvx",
        r"%TEMP%\_kvx\_a.dll",
        r"$env:TEMP\kvx.ps1",
        r"\\fileserver\c$\kvx.bat",
        r"\\.\pipe\kvx_42",
        r"C:\Users\Public\svchost.exe",
        r"C:\Users\bob\.ssh\kvx.com",
        "/tmp/.kvx/run",
        "~/Library/Application Support/Korvex/agent.plist",
    ],
)
@pytest.mark.parametrize("sentence", ["It writes {} and starts cmd.exe.", "It is “{}”.", "In {}."])
def test_a_path_is_whole(found, path, sentence):
    assert found(sentence.format(path)) == [f"file_path {path}"]


RUN = r"HKEY_CURRENT_USER\Software\Microsoft\Windows NT\CurrentVersion\Run"


@pytest.mark.parametrize(
    "written",
    [
        RUN,
        f"[{RUN}]",
        RUN.replace("_", "\\_"),
        RUN.replace("\\", "\\\\"),
        RUN.replace("Microsoft\\", "Microsoft\\\n"),
        RUN.replace("\\Current", " \\Current"),
        RUN.replace(" NT", "\nNT"),
        *(RUN.replace("HKEY_CURRENT_USER", hive) for hive in ("HKCU", "hkcu:", "<HKCU>", "[HKCU]")),
    ],
)
def test_a_registry_key_however_written(found, written):
    assert found(f"It sets {written} at boot.") == [f"registry_key {RUN}"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The archive bills.zip calls korvex[.]zip.", ["file_name bills.zip", "domain korvex.zip"]),
        ("It runs setup.py and the script run[.]sh.", ["file_name setup.py", "file_name run.sh"]),
        ("It calls the domain korvex.sh.", ["domain korvex.sh"]),
        ("It calls mail.docs.appkorvex.net.", ["domain mail.docs.appkorvex.net"]),
        ("It opens “Tax refund (2).pdf.exe”.", ["file_name Tax refund (2).pdf.exe"]),
        ("A lure named Annual Budget 2024.xlsm came.", ["file_name Annual Budget 2024.xlsm"]),
        (f"{MD5} | Plan de pagos.scr", [f"md5 {MD5}", "file_name Plan de pagos.scr"]),
        ("ZIP Secure PDF Reader.zip\n", ["file_name Secure PDF Reader.zip"]),
        ("The team at CERT.PL agrees.", []),
        ("Then Budget.xlsm came.", ["file_name Budget.xlsm"]),
        ("It drops *kvx.dll* and ~tmp1.dat.", ["file_name kvx.dll", "file_name ~tmp1.dat"]),
        ("It wipes *.docx and *old.bak files.", []),
        ("It is written in Node.js and starts cmd.exe from C:\\Windows\\System32.", []),
        ("It speaks TCP/IP and/or HTTP/2 ![map](/img/2024/map.png) on 01/02/2024.", []),
        (r"It drops C:\Kvx\a.dll; later a.dll is run.", [r"file_path C:\Kvx\a.dll"]),
        (
            r"It runs C:\Kvx\a.exe -o C:\Kvx\b & c.bat",
            [r"file_path C:\Kvx\a.exe", r"file_path C:\Kvx\b", "file_name c.bat"],
        ),
    ],
)
def test_file_names(found, text, expected):
    assert found(text) == expected
