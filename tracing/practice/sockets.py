from django.urls import path

from core.live.consumer import LiveConsumer
from tracing.practice.turns import practising_learner

urlpatterns = [path("live/practice/", LiveConsumer.as_asgi(find_subject=practising_learner))]
