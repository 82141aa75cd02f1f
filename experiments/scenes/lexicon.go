package scenes

import (
	"image"
	"image/color"
)

const ambiguousWord = "bat"

// A noun has a second form for use before a postposition: the oblique in Hindi, the genitive in the others.
type noun struct{ plain, governed string }

type kind struct {
	tag, en    string
	hi, bn, ml noun
	feminine   bool // in Hindi
	shape      []outline
}

var kinds = []kind{
	{"ball", "ball", noun{"गेंद", "गेंद"}, noun{"বল", "বলের"}, noun{"പന്ത്", "പന്തിന്റെ"}, true, ballShape},
	{"boat", "boat", noun{"नाव", "नाव"}, noun{"নৌকা", "নৌকার"}, noun{"വള്ളം", "വള്ളത്തിന്റെ"}, true, boatShape},
	{"box", "box", noun{"डिब्बा", "डिब्बे"}, noun{"বাক্স", "বাক্সের"}, noun{"പെട്ടി", "പെട്ടിയുടെ"}, false, boxShape},
	{"cup", "cup", noun{"प्याला", "प्याले"}, noun{"কাপ", "কাপের"}, noun{"കപ്പ്", "കപ്പിന്റെ"}, false, cupShape},
	{"fish", "fish", noun{"मछली", "मछली"}, noun{"মাছ", "মাছের"}, noun{"മീൻ", "മീനിന്റെ"}, true, fishShape},
	{"flower", "flower", noun{"फूल", "फूल"}, noun{"ফুল", "ফুলের"}, noun{"പൂവ്", "പൂവിന്റെ"}, false, flowerShape},
	{"house", "house", noun{"घर", "घर"}, noun{"বাড়ি", "বাড়ির"}, noun{"വീട്", "വീടിന്റെ"}, false, houseShape},
	{"kite", "kite", noun{"पतंग", "पतंग"}, noun{"ঘুড়ি", "ঘুড়ির"}, noun{"പട്ടം", "പട്ടത്തിന്റെ"}, true, kiteShape},
	{"star", "star", noun{"तारा", "तारे"}, noun{"তারা", "তারার"}, noun{"നക്ഷത്രം", "നക്ഷത്രത്തിന്റെ"}, false, starShape},
	{"cricket bat", ambiguousWord, noun{"बल्ला", "बल्ले"}, noun{"ব্যাট", "ব্যাটের"}, noun{"ബാറ്റ്", "ബാറ്റിന്റെ"}, false, cricketBatShape},
	{"fruit bat", ambiguousWord, noun{"चमगादड़", "चमगादड़"}, noun{"বাদুড়", "বাদুড়ের"}, noun{"വവ്വാൽ", "വവ്വാലിന്റെ"}, false, fruitBatShape},
}

// A Hindi adjective is given in the masculine.
type adjective struct{ en, hi, bn, ml string }

type colour struct {
	adjective
	paint color.RGBA
}

var colours = []colour{
	{adjective{"red", "लाल", "লাল", "ചുവന്ന"}, color.RGBA{214, 40, 40, 255}},
	{adjective{"blue", "नीला", "নীল", "നീല"}, color.RGBA{36, 84, 214, 255}},
	{adjective{"green", "हरा", "সবুজ", "പച്ച"}, color.RGBA{30, 150, 60, 255}},
	{adjective{"yellow", "पीला", "হলুদ", "മഞ്ഞ"}, color.RGBA{250, 214, 30, 255}},
	{adjective{"black", "काला", "কালো", "കറുത്ത"}, color.RGBA{24, 24, 24, 255}},
	{adjective{"white", "सफ़ेद", "সাদা", "വെളുത്ത"}, color.RGBA{252, 252, 252, 255}},
}

type size struct {
	adjective
	pixels int
}

var sizes = []size{
	{adjective{"big", "बड़ा", "বড়", "വലിയ"}, 80},
	{adjective{"small", "छोटा", "ছোট", "ചെറിയ"}, 44},
}

type relation struct {
	en, hi, bn, ml string
	mlPredicate    string      // with the copula joined on
	offset         image.Point // the way from the neighbour to the subject
}

var relations = []relation{
	{"above", "के ऊपर", "উপরে", "മുകളിൽ", "മുകളിലാണ്", image.Pt(0, -1)},
	{"below", "के नीचे", "নিচে", "താഴെ", "താഴെയാണ്", image.Pt(0, 1)},
	{"to the left of", "की बाईं ओर", "বাঁ দিকে", "ഇടതുവശത്ത്", "ഇടതുവശത്താണ്", image.Pt(-1, 0)},
	{"to the right of", "की दाईं ओर", "ডান দিকে", "വലതുവശത്ത്", "വലതുവശത്താണ്", image.Pt(1, 0)},
}
