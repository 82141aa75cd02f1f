package indic

import "testing"

func TestRomanise(t *testing.T) {
	for text, want := range map[string]string{
		"हिन्दी में अनुवाद।":              "hindī mēṁ anuvāda.",
		"ल\u095cका \u095eिल्म २०":         "laṛakā filma 20",
		"कई ऋषि डॉक्टर":                   "kaī r̥ṣi ḍôkṭara",
		"गइ वाक्हरि":                      "ga:i vāk:hari",
		"বাংলা হ\u09df হঠাৎ":              "bāṁlā haẏa haṭhāt",
		"ਪੰਜਾਬੀ ਪੱਕਾ ਅੱਖ \u0a36ੇਰ":        "paṃjābī pakkā akkha śēra",
		"ગુજરાતી":                         "gujarātī",
		"ଓଡ଼ିଆ":                           "ōṛiā",
		"தமிழ் அவன் எஃகு":                 "tamiḻ avaṉ eḵku",
		"తెలుగు":                          "telugu",
		"ಕನ್ನಡ \u0cae\u0cc6\u0cd5ಲೆ":      "kannaḍa mēle",
		"മലയാളം അവൻ അവ\u0d28\u0d4d\u200d": "malayāḷaṁ avan avan",
		"a क् ball, कx":                   "a k ball, kax",
	} {
		if got := Romanise(text); got != want {
			t.Errorf("Romanise(%q) = %q, want %q", text, got, want)
		}
	}
}
