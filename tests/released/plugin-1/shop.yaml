server: https://shop.example/v1
auth: {type: api_key, env: SHOP_KEY}
tools:
  stock:
    description: Count how many of an item are in stock.
    path: /items/{item}
    parameters: {item: string}
  order:
    description: Order more.
    method: POST
    path: /orders
    parameters: {item: string, count: {type: integer, default: 1}}
    needs_approval: true
  with_tax:
    description: Add tax to a price.
    parameters: {price: number}
    script: round(price * 1.25, 2)
