const main = document.getElementById("api");

SwaggerUIBundle({
  domNode: main,
  url: main.dataset.schema,
  deepLinking: true,
  docExpansion: "none",
  filter: true,
  validatorUrl: null,
  // A trial acts as the key that was typed in, never as whoever is signed in to the admin.
  requestInterceptor: (request) => Object.assign(request, { credentials: "omit" }),
});
