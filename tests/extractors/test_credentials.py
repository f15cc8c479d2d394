import pytest

from extractors.secrets import find_credential

# Put together here, so that no scanner takes this file for a leak.
BODY = "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"


@pytest.mark.parametrize(
    "text",
    [
        "password=hunter2",
        "password: hunter2",
        "password=swordfish",
        "DB_PASSWORD=correct-horse-battery",
        "export PGPASSWORD='s3cret'",
        "db_pass=abc123",
        'db.password = "letmein"',
        '{"password": "correct horse battery"}',
        "<password>Tr0ub4dor</password>",
        "The admin password is Tr0ub4dor&3.",
        "the password for the staging database is hunter2",
        "The wifi passphrase was 'purple monkey dishwasher'",
        "log in as admin with password Winter2024!",
        "run mysql --password Winter2024 first",
        "password:\n  hunter22",
        "数据库密码：abc12345",
        "数据库密码是 Abc12345，不要外传",
        "密码为P@ssw0rd",
        "client_secret: 9f8e7d6c5b4a",
        f"api_key = {BODY}",
        f"Our API key is {BODY}",
        f"token: {BODY}",
        "aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYzzzzzzzzzz",
        "use AK" + "IAIOSFODNN7ZZZZZZZ for uploads",
        "gh" + f"p_{BODY}",
        "np" + f"m_{BODY}",
        "h" + f"f_{BODY[:34]}",
        "s" + f"k-{BODY}",
        "s" + f"k_live_{BODY}",
        "xo" + "xb-1234567890-abcdefghij",
        "AI" + f"za{BODY[:35]}",
        f"Authorization: Bearer {BODY}",
        "ey" + "JhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.c2lnbmF0dXJlMTIz",
        "postgres://app:s3cr3tpw@db.internal/shop",
        "-----BEGIN OPENSSH " + f"PRIVATE KEY-----\n{BODY}\n-----END OPENSSH PRIVATE KEY-----",
    ],
)
def test_a_credential_is_found(text):
    assert find_credential(text)


@pytest.mark.parametrize(
    "text",
    [
        "Password reset tokens live three days.",
        "The password is hashed with argon2id.",
        "The password is bcrypt-hashed before it is stored.",
        "The password is base64-encoded, which is not encryption.",
        "password: argon2id, with a pepper from the vault",
        "Passwords: minimum 12 characters",
        "password: required",
        "The password is stored in 1Password.",
        "password: 1Password, in the team vault",
        "The token is SHA-256 of the user ID and a timestamp.",
        "The token is HMAC-SHA256-signed",
        "token: 3600 seconds",
        "The secret is rotated every 90 days.",
        "The API key is read from STRIPE_API_KEY.",
        "password = os.environ['DB_PASSWORD']",
        "password = request.form.password",
        "call login(user=user, password=password)",
        "connect(password=db_password)",
        "password=${DB_PASSWORD}",
        "password: <your password>",
        'password = "********"',
        'password: "REDACTED"',
        'secret: "DB_PASSWORD"',
        "secret: projects/shop/secrets/db-password",
        "The secret is in config/secrets.v2.yml",
        "secret: shop-db-credentials",
        "credentials: 'include' is needed for fetch to send cookies",
        "max_tokens=4096 and token_budget: 2000",
        "tokens: 1200-100000-range",
        "cache key: user-profile-v2-2024",
        "key=customer_id_2024",
        "The primary key is 550e8400-e29b-41d4-a716-446655440000",
        "idempotency key: 550e8400-e29b-41d4-a716-446655440000",
        "first pass: 2024-01-05, second pass: v2.1.0",
        "Tests pass: 120/120",
        "bypass=feature_flag_v2",
        "pwd: /home/dev/app2",
        "Fixed in 3f2a9c1d5b7e4a60918273645f2a9c1d5b7e4a60",
        "Send Authorization: Bearer <token>",
        "postgres://app:${PASSWORD}@db/shop",
        "The URL has the form postgres://user:password@host/db",
        "Key files start with -----BEGIN RSA PRIVATE KEY----- and must not be committed.",
        "task-management-service-v2-rollout is done",
        "the sk-learn-compatible-estimator-v2 wrapper",
        "密码：至少八位，使用 bcrypt 存储",
        "密码是用argon2id加密的",
        "password: |\n  \n",
        "<password> </password>",
    ],
)
def test_talk_about_credentials_passes(text):
    assert find_credential(text) is None


def test_the_first_credential_is_named_with_its_line():
    assert find_credential("one\ntwo\npostgres://app:s3cr3tpw@db\npassword=hunter2") == (
        "a password in a URL",
        3,
    )
