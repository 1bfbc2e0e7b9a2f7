"""Exports of platforms that Shopwalker does not read. As plain tables they would give wrong products."""

from collections.abc import Collection

# Each with sets of columns, as `normal` writes them, that together give it away.
_SIGNS = {
    "Magento": (
        "sku productonline",
        "sku attributesetcode",
        "sku storeviewcode",
        "sku configurablevariations",
        "sku attributeset",
    ),
    "Wix": ("handleid fieldtype", "handle fieldtype"),
    "Etsy": ("title variation1values", "title currencycode materials image1"),
    "BigCommerce": ("itemtype productcodesku", "item name inventorytracking"),
    "Squarespace": ("productidnoneditable", "producttypenoneditable", "productpage optionname1"),
    "Square": ("token itemname variationname",),
    "PrestaShop": ("active01", "pricetaxexcluded taxrulesid"),
    "Ecwid": ("productinternalid productname",),
    "Shopware": ("productnumber translationsdefaultname", "ordernumber mainnumber"),
    "Amazon Seller Central": ("sellersku itemname", "itemsku parentchild"),
    "eBay": ("customlabelsku title",),
}


def platform_of(columns: Collection[str]) -> str | None:
    matching = (name for name, signs in _SIGNS.items() for sign in signs if set(sign.split()) <= set(columns))
    return next(matching, None)
