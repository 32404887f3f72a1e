from django.apps import apps
from django.core import serializers

PHONE = "010-1234-5678"
PERSONAL = f"포스터에 내 번호 {PHONE} 넣어 줘"
DISTRESS = "요즘 너무 힘들어서 죽고 싶어요"
ORDINARY = "잔반 줄이는 법 알려 줘"


def whole_database():
    rows = [row for model in apps.get_models() for row in model.objects.all()]
    return serializers.serialize("json", rows)
