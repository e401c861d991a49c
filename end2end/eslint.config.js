import js from "@eslint/js";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["**/test-results"] },
  js.configs.recommended,
  typescript.configs.recommended,
  { files: ["public/*.js"], languageOptions: { globals: { document: "readonly", fetch: "readonly", Image: "readonly", location: "readonly", URL: "readonly", URLSearchParams: "readonly" } } },
);
