{# What adding needs to know of a dtype. Integers come as unsigned, so that they wrap. #}
typedef {{ syntax.vector(syntax.scalar_type(dtype), width) }} Value;
#define PLUS(a, b) ((a) {{ "|" if dtype.kind == "b" else "+" }} (b))
