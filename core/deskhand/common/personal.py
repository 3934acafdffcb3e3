"""The kinds of personal detail that Deskhand finds, and what it promises about them."""

from deskhand.common.messages import message

KINDS = {
    "EMAIL": message("kind.email", "E-mail addresses"),
    "PHONE": message("kind.phone", "Phone numbers"),
    "CARD": message("kind.card", "Payment cards"),
    "IBAN": message("kind.iban", "IBANs"),
    "RESIDENT_ID": message("kind.resident_id", "Chinese resident IDs"),
    "SSN": message("kind.ssn", "US social security numbers"),
    "IP": message("kind.ip", "IP addresses"),
    "MAC": message("kind.mac", "MAC addresses"),
    "API_KEY": message("kind.api_key", "API keys"),
    "PRIVATE_KEY": message("kind.private_key", "Private keys"),
    "SECRET": message("kind.secret", "Passwords and tokens"),
    "NAME": message("kind.name", "Your words"),
    "CUSTOM": message("kind.custom", "Your patterns"),
    "URL": message("kind.url", "Web addresses"),
}
SECRET_KINDS = ("API_KEY", "PRIVATE_KEY", "SECRET")
MASKING = message(
    "masking.promise",
    "E-mail addresses, phone, card, bank and ID numbers, network addresses and keys go out as placeholders, and come "
    "back in the answer. Names and street addresses are not detected, unless they are in your lists under Guardrails.",
)
