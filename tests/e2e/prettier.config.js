export default {
  printWidth: 100,
  // htm drops white space that holds a line break, so a reflowed template would join words.
  embeddedLanguageFormatting: "off",
};
