{# A reducer's state and its functions, from its entry in reducers.py. #}
{% set element_type = syntax.value_type(stage.dtype, width) %}
{% set real = syntax.scalar_type(stage.dtype) if stage.dtype.kind in "fc" else "float" %}
typedef struct {
{% for field in rule.fields %}
    {{ syntax.value_type(field.dtype, width) }} {{ field.name }};
{% endfor %}
} State;

static State make({% for field in rule.fields -%}
    {{ syntax.value_type(field.dtype, width) }} {{ field.name }}{{ ", " if not loop.last }}
{%- endfor %})
{
    State a;
{% for field in rule.fields %}
    a.{{ field.name }} = {{ field.name }};
{% endfor %}
    return a;
}

static State identity(void)
{
    return make({{ rule.fields | map(attribute="identity") | join(", ") }});
}

static State lift({{ element_type }} x
{%- if stage.name.startswith("arg") %}, {{ syntax.value_type(stage.place, width) }} place{% endif %})
{
    return make({{ rule.fields | map(attribute="lift") | join(", ") }});
}

static State merge(State a, State b)
{
    {{ rule.merge | join("\n    ") }}
    return a;
}

static {{ syntax.value_type(rule.result, width) }} finish(State a, {{ real }} count, {{ real }} divisor)
{
    {{ rule.finish | join("\n    ") }}
}
