; Broken code that C's grammar accepts: it takes a call that lacks its semicolon for a type made by a macro.

((declaration type: (macro_type_specifier name: (_) @_name) . declarator: (_) @joined)
  (#match? @_name "^[a-z]") (#set! cause "a semicolon is missing at the end of the line before"))
((compound_statement (declaration type: (macro_type_specifier name: (_) @_name) . declarator: (_) @joined))
  (#not-match? @_name "[A-Z]{3}") (#set! cause "a semicolon is missing at the end of the line before"))
