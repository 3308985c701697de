"""How often chardet reads a file in a code page rightly: `python benchmarks/code_pages.py`.

The files are made up. Each holds remarks that a marker might write, or words in place of names.
"""

from collections.abc import Callable, Iterator
from typing import Any

import chardet
from chardet import EncodingEra

from gamelabs.text import decode

# For each language: its Windows code page, and four remarks.
LANGUAGES = {
    "English": ("cp1252", "It doesn’t stop|Good – but late|See “deal” again|A naïve shuffle"),
    "English, apostrophes": ("cp1252", "You’re close|Don’t use globals|It’s late|That’s right"),
    "Turkish": ("cp1254", "İyi çalışma; değişken adları açık|Döngü bir adım erken bitiyor|"
        "Geç teslim edildi, özür kabul|Boş liste için sonuç yanlış"),
    "Spanish": ("cp1252", "Buen diseño, pero falta la explicación|El bucle termina aquí|"
        "Entregó tarde, con justificación|¿Qué pasa si la lista está vacía?"),
    "French": ("cp1252", "Très bien, les noms sont clairs|La boucle s’arrête trop tôt|"
        "Rendu en retard, excuse acceptée|Le résultat est faux, à revoir"),
    "German": ("cp1252", "Schöne Lösung mit klaren Namen|Die Schleife endet zu früh|"
        "Verspätet, aber entschuldigt|Für große Listen stimmt das nicht"),
    "Portuguese": ("cp1252", "Boa solução, com nomes claros|O laço termina cedo demais|"
        "Entregue após o prazo, com atestado|A função não trata a lista vazia"),
    "Polish": ("cp1250", "Dobre rozwiązanie, czytelne nazwy|Pętla kończy się za wcześnie|"
        "Oddane późno, z usprawiedliwieniem|Błędny wynik dla pustej listy"),
    "Czech": ("cp1250", "Pěkné řešení, jasné názvy|Cyklus končí příliš brzy|"
        "Odevzdáno pozdě, omluveno|Špatný výsledek pro prázdný seznam"),
    "Russian": ("cp1251", "Хорошее решение, понятные имена|Цикл кончается слишком рано|"
        "Сдано поздно, причина уважительная|Неверный ответ для пустого списка"),
    "Greek": ("cp1253", "Καλή λύση με σαφή ονόματα|Ο βρόχος τελειώνει νωρίς|"
        "Παραδόθηκε αργά, με άδεια|Λάθος αποτέλεσμα για κενή λίστα"),
    "Hebrew": ("cp1255", "פתרון טוב עם שמות ברורים|הלולאה מסתיימת מוקדם מדי|"
        "הוגש באיחור עם אישור|תוצאה שגויה עבור רשימה ריקה"),
    "Arabic": ("cp1256", "حل جيد وأسماء واضحة|تنتهي الحلقة مبكرا|"
        "تم التسليم متأخرا بعذر|النتيجة خاطئة للقائمة الفارغة"),
    "Lithuanian": ("cp1257", "Geras sprendimas, aiškūs vardai|Ciklas baigiasi žingsniu anksčiau|"
        "Pateikta vėliau dėl ligos|Tuščią sąrašą apdoroja klaidingai"),
    "Latvian": ("cp1257", "Labs risinājums, skaidri nosaukumi|Cikls beidzas pārāk ātri|"
        "Iesniegts vēlu, ar atļauju|Tukšam sarakstam rezultāts ir kļūdains"),
    "Japanese": ("cp932", "良い解答です。名前も明確です|ループが早く終わります|"
        "提出が遅れましたが許可済み|空のリストで結果が違います"),
    "Chinese": ("cp936", "解法很好，变量名清楚|循环结束得太早|迟交，已经请假|空列表的结果不对"),
    "Chinese, traditional": ("cp950", "解法很好，變數名稱清楚|迴圈結束得太早|"
        "遲交，已經請假|空串列的結果不對"),
    "Korean": ("cp949", "좋은 풀이이고 이름이 명확합니다|반복문이 너무 일찍 끝납니다|"
        "늦게 제출했지만 사유 인정|빈 목록에서 결과가 틀립니다"),
}  # fmt: skip
ON_A_MAC = ("English", "Spanish", "French", "German", "Portuguese")
# Unicode, and what Windows saves in, in the regions with the most users.
SHORT_LIST = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030"),
)
OPTIONS: dict[str, dict[str, Any]] = {
    "a list of 9 code pages": {"include_encodings": SHORT_LIST},
    "no options": {},
    "MODERN_WEB": {"encoding_era": EncodingEra.MODERN_WEB},
    "MODERN_WEB, LEGACY_MAC": {"encoding_era": EncodingEra.MODERN_WEB | EncodingEra.LEGACY_MAC},
}

Reader = Callable[[bytes], str]


def sheet(cells: list[str], title: str) -> str:
    rows = [f'student-{row:02},cards,1,"{cell}"' for row, cell in enumerate(cells, start=1)]
    return "\r\n".join([f"student,lab,points,{title}", *rows, ""])


def files(remarks: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the kind and the text of each file that is made from one language's remarks."""
    for remark in remarks:
        yield "one comment", sheet([remark], "comment")
        yield "source", f"def total(cards):\n    # {remark}\n    return sum(cards)\n"
        word = next(word for word in remark.split() if not word.isascii())
        yield "one word in a source", f'def greet():\n    print("{word}")\n'
        yield "one name", sheet([word.strip(",").title(), *["Plain"] * 29], "name")
    yield "30 comments", sheet((remarks * 8)[:30], "comment")
    words = [word.strip(",").title() for remark in remarks for word in remark.split()]
    yield "30 names", sheet((words * 8)[:30], "name")


def with_options(options: dict[str, Any]) -> Reader:
    def read(data: bytes) -> str:
        return data.decode(chardet.detect(data, **options)["encoding"] or "utf-8", "replace")

    return read


def measure(read: Reader, encodings: dict[str, str]) -> str:
    """Return how many files of each kind are read rightly, and the languages of the others."""
    results: dict[str, list[bool]] = {}
    misread = []
    for language, encoding in encodings.items():
        for kind, text in files(LANGUAGES[language][1].split("|")):
            is_right = read(text.encode(encoding)) == text
            results.setdefault(kind, []).append(is_right)
            if not is_right:
                misread.append(language)
    counts = ", ".join(f"{kind} {sum(each)}/{len(each)}" for kind, each in results.items())
    wrong = ", ".join(f"{name} {misread.count(name)}" for name in dict.fromkeys(misread))
    return f"{counts}\n    misread: {wrong or 'none'}"


def main() -> None:
    readers = {name: with_options(options) for name, options in OPTIONS.items()}
    readers["gamelabs"] = lambda data: decode(data).text
    windows = {language: encoding for language, (encoding, _) in LANGUAGES.items()}
    for name, read in readers.items():
        print(name)
        print("  Windows:", measure(read, windows))
        print("  Mac Roman:", measure(read, dict.fromkeys(ON_A_MAC, "mac-roman")))
        print("  UTF-8:", measure(read, dict.fromkeys(LANGUAGES, "utf-8")))


if __name__ == "__main__":
    main()
