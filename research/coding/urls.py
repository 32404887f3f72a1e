from django.urls import include, path

from research.coding.views import coder, researcher

app_name = "coding"
urlpatterns = [
    path("", researcher.home, name="home"),
    path("coders/", researcher.add_coder, name="add-coder"),
    path("coders/<int:coder_id>/password/", researcher.reset_password, name="reset-password"),
    path("coders/<int:coder_id>/remove/", researcher.remove_coder, name="remove-coder"),
    path("codebook/", researcher.create_codebook, name="create-codebook"),
    path("codebook/<int:version>/", researcher.codebook, name="codebook"),
    path("dimensions/new/", researcher.dimension, name="add-dimension"),
    path("dimensions/<slug:kind>/<slug:key>/", researcher.dimension, name="dimension"),
    path("dimensions/<slug:kind>/<slug:key>/remove/", researcher.remove_dimension, name="remove-dimension"),
    path("samples/new/", researcher.draw, name="draw"),
    path("samples/<int:sample_id>/", researcher.sample, name="sample"),
]

_coder_patterns = [
    path("", coder.home, name="home"),
    path("sign-in/", coder.sign_in, name="sign-in"),
    path("sign-out/", coder.sign_out, name="sign-out"),
    path("texts/<slug:token>/", coder.text, name="text"),
]

coder_patterns = [path("coding/", include((_coder_patterns, "coder")))]
