; What C++ adds to ../c/units.scm.

[
  (condition_clause) (init_statement) (template_argument_list) (template_parameter_list) (subscript_argument_list)
  (field_initializer_list) (lambda_capture_specifier) (placeholder_type_specifier) (trailing_return_type)
] @group
[
  (virtual_specifier) (explicit_function_specifier) (noexcept) (ref_qualifier) (abstract_function_declarator)
] @label
[(lambda_capture_specifier "&" @label) (delete_expression "[" @label)]
(base_class_clause (access_specifier) @label)
(namespace_identifier) @unit.identifier
(raw_string_literal) @literal
; This && is no decision.
[(reference_declarator . "&&" @ignore) (abstract_reference_declarator . "&&" @ignore)] @unit.rvalue_reference

(lambda_expression) @function
(function_definition declarator: [(operator_cast) @name (qualified_identifier) @name]) @function
(class_specifier name: (_) @name body: (_)) @definition

(for_range_loop) @branch
["and" "or"] @branch
(catch_clause) @handler
[(throw_statement) (static_assert_declaration)] @check
