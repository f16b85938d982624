import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["dist", "eslint.config.js"] },
  typescript.configs.recommendedTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
);
