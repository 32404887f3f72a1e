from django.urls import include, path

from agents.assistant.views import chat, sources, teacher, trial

library_patterns = [
    path("<int:library_id>/", chat.conversation, name="chat"),
    path("<int:library_id>/ask/", chat.ask, name="ask"),
    path("<int:library_id>/new/", chat.start, name="start"),
    path("<int:library_id>/threads/<int:thread_id>/", chat.conversation, name="thread"),
    path("<int:library_id>/threads/<int:thread_id>/ask/", chat.ask, name="ask-in-thread"),
    path("hint/", chat.hint, name="hint"),
    path("citations/<int:citation_id>/", sources.citation, name="citation"),
    path("documents/<int:document_id>/", sources.document, name="document"),
    path("documents/<int:document_id>/pages/<int:number>.png", sources.picture, name="picture"),
    path("documents/<int:document_id>/original/", sources.original, name="original"),
]

conversation_patterns = [
    path("", teacher.home, name="home"),
    path("<int:thread_id>/", teacher.thread, name="thread"),
    path("questions/<int:turn_id>/erase/", teacher.erase, name="erase"),
    path("questions/<int:turn_id>/hide/", teacher.set_hidden, {"hidden": True}, name="hide"),
    path("questions/<int:turn_id>/show/", teacher.set_hidden, {"hidden": False}, name="show"),
]

urlpatterns = [
    path("library/", include((library_patterns, "library"))),
    path("admin/conversations/<int:classroom_id>/", include((conversation_patterns, "conversations"))),
    path("admin/try-library/<int:library_id>/", trial.try_library, name="try-library"),
]
