package recipe

import (
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A recipe is handled as dotted keys with values, so that a file, --set and a matrix all work the same way. The toml
// tags of the structs are the one list of keys.

var errTable = errors.New("is a table: name a key in it")

// fields maps the keys of a struct to its fields, looking through embedded structs.
func fields(t reflect.Type) map[string]reflect.StructField {
	byKey := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(field.Tag.Get("toml"), ","); key != "" {
			byKey[key] = field
		}
	}
	return byKey
}

// locate returns the place that a dotted key names under root, a pointer to a struct. Tables of named things are maps
// of pointers, and grow as needed.
func locate(root any, key string) (reflect.Value, error) {
	at := reflect.ValueOf(root).Elem()
	path := strings.Split(key, ".")
	for i, name := range path {
		switch at.Kind() {
		case reflect.Struct:
			known := fields(at.Type())
			field, ok := known[name]
			if !ok {
				return at, unknownKey(key, path[:i], known)
			}
			at = at.FieldByIndex(field.Index)
		case reflect.Map:
			if at.IsNil() {
				at.Set(reflect.MakeMap(at.Type()))
			}
			entry := reflect.ValueOf(name)
			if !at.MapIndex(entry).IsValid() {
				at.SetMapIndex(entry, reflect.New(at.Type().Elem().Elem()))
			}
			at = at.MapIndex(entry).Elem()
		default:
			return at, fmt.Errorf("unknown key %s: %s takes a value, and has no keys", key, strings.Join(path[:i], "."))
		}
	}
	if _, isText := at.Addr().Interface().(encoding.TextUnmarshaler); !isText && (at.Kind() == reflect.Struct || at.Kind() == reflect.Map) {
		return at, fmt.Errorf("%s %w", key, errTable)
	}
	return at, nil
}

func unknownKey(key string, table []string, known map[string]reflect.StructField) error {
	last := key[strings.LastIndex(key, ".")+1:]
	for _, setting := range Defaults().Values() {
		if strings.HasSuffix(setting.Key, "."+last) && !strings.HasSuffix(key, setting.Key) {
			return fmt.Errorf("unknown key %s: did you mean %s?", key, setting.Key)
		}
	}
	where := "the top level"
	if len(table) > 0 {
		where = "[" + strings.Join(table, ".") + "]"
	}
	return fmt.Errorf("unknown key %s: %s has %s", key, where, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
}

// choiceKey matches the keys that take one of a few words, in any letter case.
var choiceKey = regexp.MustCompile(`(^setup|^(phase\.[^.]+\.)?distil|^phase\.[^.]+\.kind|vocabulary\.kind|model\.(kind|language_tags|tag_style|object_tags|norm|source_case|tune)|corpora\.[^.]+\.tags|region\.input|train\.(stop_on|precision|decay|sampled_sides))$`)

// set gives a key one value, as the TOML parser returns it.
func set(root any, key string, value any) error {
	place, err := locate(root, key)
	if err != nil {
		return err
	}
	text, isText := value.(string)
	if isText && choiceKey.MatchString(key) {
		value = strings.ToLower(text)
	}
	if err := store(place, value); err != nil && isText {
		return fmt.Errorf("%s = %q: %w", key, text, err)
	} else if err != nil {
		return fmt.Errorf("%s = %s: %w", key, show(value), err)
	}
	return nil
}

func store(place reflect.Value, value any) error {
	if text, ok := place.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return text.UnmarshalText([]byte(show(value)))
	}
	given := reflect.ValueOf(value)
	switch kind := place.Kind(); {
	case kind == reflect.Slice:
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		place.Set(reflect.MakeSlice(place.Type(), len(items), len(items)))
		for i, item := range items {
			if err := store(place.Index(i), item); err != nil {
				return err
			}
		}
	case kind == given.Kind(), given.CanInt() && (place.CanInt() || place.CanFloat()):
		place.Set(given.Convert(place.Type()))
	case kind == reflect.String && given.CanInt(): // a corpus or a phase called 2021
		place.SetString(show(value))
	case kind == reflect.String:
		return fmt.Errorf("it must be text, in quotes")
	case kind == reflect.Bool:
		return fmt.Errorf("it must be true or false")
	case place.CanInt():
		return fmt.Errorf("it must be a whole number")
	default:
		return fmt.Errorf("it must be a number")
	}
	return nil
}

// show writes a value as --set takes it.
func show(value any) string {
	list := reflect.ValueOf(value)
	if list.Kind() != reflect.Slice {
		return fmt.Sprint(value)
	}
	items := make([]string, list.Len())
	for i := range items {
		items[i] = show(list.Index(i).Interface())
	}
	return "[" + strings.Join(items, ",") + "]"
}

// Keys lists the keys of a recipe, but for those under a name of the user's own, such as a phase's.
func Keys() []string { return keysOf("", reflect.TypeFor[cell]()) }

func keysOf(prefix string, table reflect.Type) (keys []string) {
	for key, field := range fields(table) {
		if kind := field.Type.Kind(); kind == reflect.Struct {
			keys = append(keys, keysOf(prefix+key+".", field.Type)...)
		} else if kind != reflect.Map {
			keys = append(keys, prefix+key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Value is a dotted key with its value.
type Value struct {
	Key  string `json:"key"`
	Text string `json:"value"`
}

// Values lists every setting, in the order of a recipe.
func (s Settings) Values() []Value { return appendValues(nil, "", reflect.ValueOf(s)) }

func appendValues(values []Value, prefix string, table reflect.Value) []Value {
	for field, value := range table.Fields() {
		key := prefix + field.Tag.Get("toml")
		if value.Kind() == reflect.Struct {
			values = appendValues(values, key+".", value)
		} else {
			values = append(values, Value{key, show(value.Interface())})
		}
	}
	return values
}
