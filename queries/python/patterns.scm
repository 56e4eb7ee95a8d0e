; The units of a `case` pattern. The grammar reuses node types here with other meanings, so this query
; runs on the pattern and units.scm on everything else. units.scm explains the settings.

((case_clause) @match_case (#set! rule "case"))

((dotted_name) @MatchValue (#set! rule "pattern_name"))
"_" @MatchAs
((as_pattern) @MatchAs (#set! rule "binding"))
((splat_pattern) @MatchStar (#set! rule "binding"))
((union_pattern) @MatchOr (#set! rule "alternatives"))
(list_pattern) @MatchSequence
((tuple_pattern) @MatchSequence (#set! rule "commas"))
((dict_pattern) @MatchMapping (#set! rule "mapping_pattern"))
(class_pattern) @MatchClass

([(true) (false) (none)] @MatchSingleton (#set! rule "pattern_singleton"))
([(string) (concatenated_string) (integer) (float) (complex_pattern)] @MatchValue
  (#set! rule "pattern_literal"))
