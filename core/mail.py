import ssl

from django.core.mail.backends import smtp

from core.certificates import trusted_certificates


class EmailBackend(smtp.EmailBackend):
    @property
    def ssl_context(self) -> ssl.SSLContext:
        return trusted_certificates("smtp")
